/** Sizes past which input is refused. Text limits are in UTF-8 bytes unless the name says characters. */
export const LIMITS = {
  nameCharacters: 60,
  titleCharacters: 300,
  textBytes: 100 * 1024,
  tasksPerCall: 1_000,
  /** More would hold DSH's event loop past 50 ms. */
  statusChangesPerCall: 300,
  /** The dependencies, scopes, labels, criteria and checks of all its tasks. Likewise. */
  listItemsPerCall: 10_000,
  dependenciesPerTask: 1_000,
  scopesPerTask: 100,
  labelsPerTask: 20,
  labelCharacters: 50,
  commentCharacters: 5_000,
  commentsPerTask: 200,
  requestBytes: 10 * 1024 * 1024,
  tasksPerSquad: 100_000,
  workersPerSquad: 200,
  cardsPerPage: 200,
} as const

export const PERSONA_LIMITS = {
  personas: 1_000,
  descriptionCharacters: 300,
  reportCharacters: 4_000,
  tools: 200,
  filesPerImport: 50,
  frontMatterCharacters: 32_000,
  teams: 200,
  depth: 5,
} as const
