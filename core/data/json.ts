import * as O from 'fp-ts/lib/Option.js'

/** The value of some JSON. Undefined for text that is not JSON. */
export const jsonIn = (text: string): unknown =>
  O.toUndefined(O.tryCatch((): unknown => JSON.parse(text)))
