import * as t from 'io-ts'
import { jsonIn, type Failure } from '../../../core/index.ts'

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

export const failureOf = ({ data, ...error }: t.TypeOf<typeof Fault>): Failure => ({
  text: data?.message ?? error.message ?? '',
  status: data?.statusCode ?? error.status,
  headers: error.retryAfterMs
    ? { 'retry-after-ms': String(error.retryAfterMs) }
    : data?.responseHeaders,
  payload: jsonIn(data?.responseBody ?? error.response?.body ?? ''),
})
