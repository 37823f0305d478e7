import * as E from 'fp-ts/lib/Either.js'
import * as t from 'io-ts'
import { jsonIn } from './json.ts'

/** Why stored text could not be read. */
export const NEWER = 'a newer turnkeeper wrote it'

/** How one kind of value is stored: as JSON text that states its version. */
export interface Format<A> {
  readonly write: (value: A) => string
  /** The failure says what is wrong, and never quotes the text. */
  readonly read: (text: string) => E.Either<string, A>
}

const Envelope = t.type({ version: t.Int, value: t.unknown })

/** `upgrade` turns the value of an earlier version into the current shape. */
export const storedFormat = <A>(
  version: number,
  codec: { readonly is: (value: unknown) => value is A },
  upgrade: (old: unknown) => unknown = t.identity,
): Format<A> => ({
  write: (value) => JSON.stringify({ version, value }),
  read: (text) => {
    const json = jsonIn(text)
    if (!Envelope.is(json)) return E.left('it is damaged')
    if (json.version > version) return E.left(NEWER)
    const value = json.version < version ? upgrade(json.value) : json.value
    return codec.is(value) ? E.right(value) : E.left('it is damaged')
  },
})
