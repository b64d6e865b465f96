import { pageRoot } from '../dsh/forks.ts'

export const routeUrl = (path: string): string => `${pageRoot()}plugin/squad/${path}`
