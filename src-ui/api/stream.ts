import { EventSource, type FetchLike } from 'eventsource'
import { createStore, type StoreApi } from 'zustand/vanilla'
import type { StreamMessage } from '../../src-host/contract/squad.ts'
import { routeUrl } from './base.ts'

export interface StreamState {
  down: boolean
  /** Over all squads. */
  openAsks: number
}

/** `relayed` is whether the message came by way of another tab. */
type Listener = (message: StreamMessage, relayed: boolean) => void

export interface Stream {
  state: StoreApi<StreamState>
  listen: (listener: Listener) => () => void
  /** Starts receiving, and returns the function that stops. */
  open: () => () => void
}

/** What the tabs of one browser tell each other. `join` asks the connected tab for its state. */
type Signal = StreamMessage | { type: 'down' } | { type: 'join' } | { type: 'state'; state: StreamState }

const FIRST_RETRY_MS = 500
const LAST_RETRY_MS = 10_000

/** The host's events. A browser allows six connections to a host, so one tab connects and relays to the others. */
export function createStream(): Stream {
  const state = createStore<StreamState>(() => ({ down: false, openAsks: 0 }))
  const listeners = new Set<Listener>()

  function receive(signal: Signal, relayed = false): void {
    if (signal.type === 'join') return
    if (signal.type === 'down') return state.setState({ down: true })
    if (signal.type === 'state') return state.setState(signal.state)
    if ('open_asks' in signal) state.setState({ down: false, openAsks: signal.open_asks })
    for (const listener of listeners) listener(signal, relayed)
  }

  function share(stopped: AbortSignal): void {
    // One origin can serve several copies of DSH, each under its own path.
    const name = routeUrl('events')
    const channel = new BroadcastChannel(name)
    const relay = channel.postMessage.bind(channel) satisfies (signal: Signal) => void
    let connected = false
    channel.addEventListener('message', ({ data }: MessageEvent<Signal>) => {
      if (data.type === 'join' && connected) relay({ type: 'state', state: state.getState() })
      receive(data, true)
    })
    relay({ type: 'join' })
    stopped.addEventListener('abort', () => channel.close())

    const lead = () => {
      if (stopped.aborted) return undefined
      connected = true
      const disconnect = connect((signal) => {
        relay(signal)
        receive(signal)
      })
      return new Promise((release) => stopped.addEventListener('abort', () => release(disconnect())))
    }
    // A browser that refuses the lock still gets its events.
    navigator.locks.request(name, { signal: stopped }, lead).catch(lead)
  }

  /** Pages served over plain HTTP from another machine have no locks. There, hidden tabs let go instead. */
  function connectWhileVisible(stopped: AbortSignal): void {
    let disconnect: (() => void) | undefined
    const update = () => {
      disconnect?.()
      disconnect = document.hidden || stopped.aborted ? undefined : connect(receive)
    }
    document.addEventListener('visibilitychange', update, { signal: stopped })
    stopped.addEventListener('abort', update)
    update()
  }

  return {
    state,
    listen(listener) {
      listeners.add(listener)
      return () => listeners.delete(listener)
    },
    open() {
      const controller = new AbortController()
      const start = 'locks' in navigator ? share : connectWhileVisible
      start(controller.signal)
      return () => controller.abort()
    },
  }
}

/**
 * DSH holds one of the browser's six connections in every tab. Requests without cookies have six of their own, so the
 * stream takes none from DSH, unless DSH or a proxy wants a login.
 */
const fetchApart: FetchLike = async (url, init) => {
  const response = await fetch(url, { ...init, credentials: 'omit', redirect: 'manual' })
  return response.ok ? response : fetch(url, { ...init, credentials: 'same-origin' })
}

/** Reconnects by itself, since EventSource gives up for good on an error status. Each `hello` starts a catch-up. */
function connect(deliver: (signal: Signal) => void): () => void {
  let source: EventSource
  let timer: number | undefined
  let delay = FIRST_RETRY_MS
  function attempt(): void {
    source = new EventSource(routeUrl('events'), { fetch: fetchApart })
    source.addEventListener('message', ({ data }: MessageEvent<string>) => {
      delay = FIRST_RETRY_MS
      deliver(JSON.parse(data))
    })
    source.addEventListener('error', () => {
      source.close()
      deliver({ type: 'down' })
      timer = window.setTimeout(attempt, delay)
      delay = Math.min(delay * 2, LAST_RETRY_MS)
    })
  }
  attempt()
  return () => {
    clearTimeout(timer)
    source.close()
  }
}
