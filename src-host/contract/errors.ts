/** Each error code, with the HTTP status that carries it. */
export const ERROR_STATUS = {
  invalid_input: 400,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  stale_revision: 409,
  stale_attempt: 409,
  too_large: 413,
  not_json: 415,
  limit_reached: 422,
  read_only: 423,
  internal: 500,
  unavailable: 503,
  storage_failed: 507,
} as const

export type ErrorCode = keyof typeof ERROR_STATUS

/** A refusal that changed nothing. A model may read the message, so it says what to do next. */
export class SquadError extends Error {
  readonly code: ErrorCode

  constructor(code: ErrorCode, message: string) {
    super(message)
    this.code = code
  }
}
