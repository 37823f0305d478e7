import * as t from 'io-ts'
import { usageInCodex, usageInHeaders, type Failure, type Usage } from '../../../core/public.ts'
import type { Events, Pi, Provider } from '../pi.ts'

/** What pi reports about a request, and does not record in the session. */
export interface RequestReport {
  readonly response: Omit<Failure, 'text'>
  readonly usage?: Usage | null
  /** Its tools have run, and pi will send their results. A tool can end the run instead. */
  readonly isFollowed?: boolean
  /** Why pi could not compact an overflowing context. */
  readonly compaction?: { readonly text: string; readonly at: number }
}

/** Over a WebSocket, Codex sends its usage as an event, and no headers. */
const usageInEvent = (data: unknown): Usage | null =>
  t.UnknownRecord.is(data) && data.type === 'codex.rate_limits' ? usageInCodex(data) : null

/** Returns a function that gives the report on the latest request to have ended. */
export const watchRequests = (pi: Pi): (() => RequestReport) => {
  let open: RequestReport = { response: {} }
  let ended = open

  pi.on('turn_start', () => void (open = { response: {} }))
  pi.on('after_provider_response', ({ status, headers }) => {
    open = { response: { status, headers }, usage: usageInHeaders(headers) }
  })
  // pi awaits this for every chunk.
  pi.on('provider_stream_event', ({ data }) => {
    const usage = usageInEvent(data)
    if (usage) open = { ...open, usage }
    if (!t.UnknownRecord.is(data)) return
    if (data.error || data.type === 'error' || data.type === 'response.failed')
      open = { ...open, response: { ...open.response, payload: data } }
  })
  pi.on('message_end', ({ message }) => {
    if (t.UnknownRecord.is(message) && message.role === 'assistant') ended = open
  })
  pi.on('tool_execution_end', ({ result }) => {
    if (!(t.UnknownRecord.is(result) && result.terminate)) ended = { ...ended, isFollowed: true }
  })
  pi.on('session_compact_failed', ({ reason, errorMessage }) => {
    if (reason !== 'overflow' || errorMessage === undefined) return
    const text = errorMessage.replace(/^Context overflow recovery failed: /, '')
    ended = { ...ended, compaction: { text, at: Date.now() } }
  })
  return () => ended
}

/**
 * pi has no event for the reply to a compaction, so this adds listeners to the provider's requests
 * that have none, until the function that it returns is called. The requests are not changed.
 */
export const overhear = (
  provider: Provider,
  heard: (usage: Usage | null) => unknown,
): (() => void) => {
  const own: unknown = Reflect.get(provider, 'streamSimple')
  const stream = provider.streamSimple.bind(provider)
  const listeners = {
    onResponse: ({ headers }: Events['after_provider_response']) => heard(usageInHeaders(headers)),
    onProviderStreamEvent: (data: unknown) => heard(usageInEvent(data)),
  }
  const listening: Provider['streamSimple'] = (model, context, options) =>
    stream(model, context, { ...listeners, ...options })
  // Unlike an assignment, this cannot throw.
  Reflect.set(provider, 'streamSimple', listening)
  return () => {
    if (provider.streamSimple === listening) Reflect.set(provider, 'streamSimple', own)
  }
}
