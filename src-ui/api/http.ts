import type { ErrorCode } from '../../src-host/contract/errors.ts'
import { routeUrl } from './base.ts'

export class RequestError extends Error {
  readonly code: ErrorCode | 'unreachable'

  constructor(code: RequestError['code'], message: string) {
    super(message)
    this.code = code
  }
}

export type Params = Record<string, string | number | undefined>

export async function request<Answer>(path: string, params: Params, init: RequestInit): Promise<Answer> {
  const given = Object.entries(params).filter(([, value]) => value !== undefined && value !== '')
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)]))
  const response = await fetch(routeUrl(`${path}?${query}`), init).catch((error: Error) => {
    throw new RequestError('unreachable', error.message)
  })
  if (response.ok) return response.json()
  // An answer that is not Squad's own, such as a proxy's, has no error object.
  const body: { error?: Pick<RequestError, 'code' | 'message'> } = await response.json().catch(() => ({}))
  throw new RequestError(body.error?.code ?? 'unavailable', body.error?.message ?? `HTTP ${response.status}`)
}
