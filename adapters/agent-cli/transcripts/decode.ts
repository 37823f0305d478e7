import * as E from 'fp-ts/lib/Either.js'
import * as t from 'io-ts'
import { type Todo } from '../../../core/public.ts'
import { guarded } from '../../../ports/host.ts'
import type { Entry } from './entry.ts'

/** Translates a record, or a part of one. Undefined means that its shape is unknown. */
export type Translate = (value: unknown) => readonly Entry[] | undefined

/** The value, if it has the codec's shape. */
export const decoded = <A>(codec: t.Decoder<unknown, A>, value: unknown): A | undefined => {
  const result = codec.decode(value)
  return E.isRight(result) ? result.right : undefined
}

/** Translates values of one shape. */
export const when =
  <A>(codec: t.Decoder<unknown, A>, translate: (value: A) => ReturnType<Translate>): Translate =>
  (value) => {
    const known = decoded(codec, value)
    return known === undefined ? undefined : translate(known)
  }

/** The first translation that knows the value's shape. */
export const firstOf =
  (...translations: readonly Translate[]): Translate =>
  (value) =>
    translations.reduce<ReturnType<Translate>>((found, next) => found ?? next(value), undefined)

/** An object with this `type` and these fields. Most records fail on the type, so it goes first. */
export const tagged = <Props extends t.Props>(
  type: string,
  props: Props,
): t.Type<t.TypeOf<t.TypeC<Props>>, unknown> => {
  const fields = t.type(props)
  const hasType = (value: unknown) => t.UnknownRecord.is(value) && value.type === type
  return new t.Type<t.TypeOf<typeof fields>, unknown>(
    type,
    (value): value is t.TypeOf<typeof fields> => hasType(value) && fields.is(value),
    (value, context) =>
      hasType(value) ? fields.validate(value, context) : t.failure(value, context),
    t.identity,
  )
}

/** A field that may be missing or odd: CLI versions differ, and one field must not lose a record. */
export const maybe = <A>(codec: t.Type<A, unknown>): t.Type<A | undefined, unknown> =>
  new t.Type<A | undefined, unknown>(
    `${codec.name}?`,
    (value): value is A | undefined => value === undefined || codec.is(value),
    (value) => t.success(decoded(codec, value)),
    t.identity,
  )

/** The furthest epoch second that a `Date` can hold. */
const LARGEST = 8.64e12

const isAmount = (value: unknown): value is number =>
  typeof value === 'number' && Math.abs(value) <= LARGEST

/** A time, delay or share that can be added to and shown. */
export const Amount = guarded('amount', isAmount)

/** Translates each block of a message's content that has a known shape. */
export const blocksOf = (content: unknown, translate: Translate): readonly Entry[] =>
  t.UnknownArray.is(content) ? content.flatMap((block) => translate(block) ?? []) : []

const Block = t.type({ text: t.string })

/** The texts of a message's content, which is either a string or a list of blocks. */
export const textsOf = (content: unknown): readonly string[] =>
  t.UnknownArray.is(content)
    ? content.filter(Block.is).map(({ text }) => text)
    : [content].filter(t.string.is)

const TODO_STATUSES = new Map<string, Todo['status']>([
  ['in_progress', 'in-progress'],
  ['completed', 'completed'],
])

/** A to-do's status, which the CLIs spell alike. */
export const todoStatus = (status: string): Todo['status'] => TODO_STATUSES.get(status) ?? 'pending'
