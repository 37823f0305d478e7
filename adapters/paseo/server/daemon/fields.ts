// Lenient readers: a field that is missing or odd is absent, and never costs the rest of a reply.
import * as t from 'io-ts'
import type { Named } from '../../../../core/public.ts'

export type Fields = Readonly<Record<string, unknown>>

export const fields = (value: unknown): Fields => (t.UnknownRecord.is(value) ? value : {})

export const records = (value: unknown): readonly Fields[] =>
  t.UnknownArray.is(value) ? value.filter(t.UnknownRecord.is) : []

export const text = (value: unknown): string | undefined =>
  t.string.is(value) && value !== '' ? value : undefined

export const texts = (value: unknown): Readonly<Record<string, string>> =>
  Object.fromEntries(
    Object.entries(fields(value)).filter((entry): entry is [string, string] =>
      t.string.is(entry[1]),
    ),
  )

/** An ISO time as epoch milliseconds. */
export const instant = (value: unknown): number | undefined =>
  Date.parse(text(value) ?? '') || undefined

/** The records that have an id. It also serves as the label of one that has none. */
export const namesIn = (value: unknown): readonly (Fields & Named)[] =>
  records(value).flatMap((each) => {
    const id = text(each.id)
    return id ? [{ ...each, id, label: text(each.label) ?? id }] : []
  })
