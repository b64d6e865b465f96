/** The scripts that the host serves under `assets/`. A page fetches each when it first needs it. */
export const SCRIPTS = ['data', 'panel', 'rest', 'canvas', 'markdown', 'prism'] as const

export type Script = (typeof SCRIPTS)[number]
