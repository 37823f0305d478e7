import type { Failure } from '../../../core/index.ts'
import type { Pi } from '../pi.ts'

/** What pi reports about the latest request and then forgets. */
export interface Clues {
  readonly response: Omit<Failure, 'text'>
  /** Why pi could not compact an overflowing context, which it does not record in the session. */
  readonly compaction?: { readonly text: string; readonly at: number }
}

const isError = (data: unknown): boolean =>
  typeof data === 'object' &&
  data !== null &&
  (('error' in data && Boolean(data.error)) ||
    ('type' in data && (data.type === 'error' || data.type === 'response.failed')))

export const watchClues = (pi: Pi): (() => Clues) => {
  let response: Clues['response'] = {}
  let clues: Clues = { response }

  pi.on('turn_start', () => {
    response = {}
  })
  pi.on('after_provider_response', ({ status, headers }) => {
    response = { status, headers }
  })
  // pi awaits this for every chunk.
  pi.on('provider_stream_event', ({ data }) => {
    if (isError(data)) response = { ...response, payload: data }
  })
  pi.on('message_end', ({ message }) => {
    if (message.role === 'assistant') clues = { response }
  })
  pi.on('session_compact_failed', ({ reason, errorMessage }) => {
    if (reason !== 'overflow' || errorMessage === undefined) return
    const text = errorMessage.replace(/^Context overflow recovery failed: /, '')
    clues = { ...clues, compaction: { text, at: Date.now() } }
  })
  return () => clues
}
