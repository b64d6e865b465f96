import type { ComponentType } from 'react'
import { Boundary } from '../ui/Boundary.tsx'
import { requiredContext } from '../ui/required-context.ts'
import type { Feature, Places } from './feature.ts'

/** The list comes through a context so that a feature can use the core's components without an import cycle. */
export const [FeaturesProvider, useFeatures] = requiredContext<Feature[]>('features')

/** What every feature puts in one place. One that fails to render leaves the others standing. */
export function Contributions<Place extends keyof Places>({ to, props }: { to: Place; props: Places[Place] }) {
  return useFeatures().map((feature) => {
    const Component = feature[to] as ComponentType<object> | undefined
    return (
      Component && (
        <Boundary key={feature.name}>
          <Component {...props} />
        </Boundary>
      )
    )
  })
}
