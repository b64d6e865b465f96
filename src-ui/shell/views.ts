import type { Feature, View } from './feature.ts'

/** In the order of their tabs. */
export const viewsOf = (features: readonly Feature[]): View[] =>
  features.flatMap((feature) => feature.views ?? []).toSorted((a, b) => a.order - b.order)
