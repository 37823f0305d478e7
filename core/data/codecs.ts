import * as t from 'io-ts'

/** The values that pass a test. */
export const guarded = <A>(name: string, is: (value: unknown) => value is A): t.Type<A> =>
  new t.Type(
    name,
    is,
    (value, context) => (is(value) ? t.success(value) : t.failure(value, context)),
    t.identity,
  )

/** The furthest epoch millisecond that a `Date` can hold. */
const LARGEST = 8.64e15

const isInRange = (value: unknown): value is number =>
  typeof value === 'number' && Math.abs(value) <= LARGEST

/** A number that survives JSON, sums and `Date`. `t.number` admits NaN and the infinities. */
export const Finite = guarded('finite number', isInRange)

export const nullable = <A>(codec: t.Type<A>): t.Type<A | null> => t.union([codec, t.null])

/** One of a list of words. */
export const oneOf = <const Word extends string>(...words: readonly Word[]): t.Type<Word> =>
  guarded(words.join(' | '), (value): value is Word => words.some((word) => word === value))
