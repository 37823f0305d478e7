import * as E from 'fp-ts/lib/Either.js'
import * as t from 'io-ts'

/** How one kind of value is stored: as JSON text that states its version. */
export interface Format<A> {
  readonly write: (value: A) => string
  /** The failure says what is wrong, and never quotes the text. */
  readonly read: (text: string) => E.Either<string, A>
}

const Envelope = t.type({ version: t.Int, value: t.unknown })

export const storedFormat = <A>(version: number, codec: t.Type<A>): Format<A> => ({
  write: (value) => JSON.stringify({ version, value }),
  read: (text) => {
    const json = E.tryCatch((): unknown => JSON.parse(text), String)
    if (E.isLeft(json) || !Envelope.is(json.right)) return E.left('it is damaged')
    if (json.right.version > version) return E.left('a newer turnkeeper wrote it')
    return codec.is(json.right.value) ? E.right(json.right.value) : E.left('it is damaged')
  },
})
