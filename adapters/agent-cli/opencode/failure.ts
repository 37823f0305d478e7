import * as t from 'io-ts'
import { type Failure } from '../../../core/public.ts'
import { jsonIn } from '../../../ports/host.ts'

/** An error, as OpenCode prints and stores it. */
export const Fault = t.partial({
  // 1.x
  name: t.string,
  data: t.partial({
    message: t.string,
    statusCode: t.number,
    responseBody: t.string,
    responseHeaders: t.record(t.string, t.string),
  }),
  // 2.x
  type: t.string,
  message: t.string,
  status: t.number,
  retryAfterMs: t.number,
  response: t.partial({ body: t.string }),
})

/** A shorter delay is over by the time the run has ended, and would hide a reset in the body. */
const LEAST_DELAY_MS = 1000

/** Reads an error of either version. */
export const failureOf = (fault: unknown): Failure => {
  const { data, retryAfterMs = 0, ...error } = Fault.is(fault) ? fault : {}
  const delay = retryAfterMs >= LEAST_DELAY_MS && { 'retry-after-ms': String(retryAfterMs) }
  return {
    text: data?.message ?? error.message ?? '',
    status: data?.statusCode ?? error.status,
    headers: delay || data?.responseHeaders,
    payload: jsonIn(data?.responseBody ?? error.response?.body ?? ''),
  }
}
