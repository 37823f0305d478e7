// What a record of Claude Code means only beside others. Records come last first.
import * as t from 'io-ts'
import { tagged, textsOf } from '../transcripts/decode.ts'
import { noted, said, stands } from '../transcripts/entry.ts'
import type { Records, Translated } from '../transcripts/records.ts'
import { commandIn } from './transcript.ts'

const Summary = tagged('summary', { summary: t.string, leafUuid: t.string })
const Identified = t.type({ uuid: t.string })

/** Claude Code files summaries of other sessions too. This one's names a record in this file. */
export async function* withOwnSummaries(records: Records): Records {
  const seen = new Set<string>()
  const unplaced = new Map<string, Translated>()
  for await (const record of records) {
    const { json } = record
    yield record
    if (Summary.is(json) && !unplaced.has(json.leafUuid))
      unplaced.set(json.leafUuid, { ...record, entries: noted('title', json.summary), length: 0 })
    if (Identified.is(json)) seen.add(json.uuid)

    const id = Summary.is(json) ? json.leafUuid : Identified.is(json) ? json.uuid : ''
    const own = seen.has(id) && unplaced.get(id)
    if (own && unplaced.delete(id)) yield own
  }
}

const User = tagged('user', { message: t.type({ content: t.unknown }) })

/** These print a line, as local commands do, and then set the model to work. */
const PRINTS_AND_ASKS = /^\/(goal|plan) ./

/** A slash command is recorded alike whether it runs locally or is a request. The reply tells. */
export async function* withCommands(records: Records): Records {
  let answered = false
  let printed = false
  for await (const record of records) {
    const { json, entries, at } = record
    const [text = ''] = entries.length === 0 && User.is(json) ? textsOf(json.message.content) : []
    const command = text.startsWith('<command-name>') ? commandIn(text) : ''
    if (command && answered && (!printed || PRINTS_AND_ASKS.test(command))) {
      const request = [...said('user', command), stands('open')]
      yield { ...record, entries: request.map((entry) => ({ ...entry, at })) }
    } else yield record

    if (text.startsWith('<local-command-std')) printed = true
    else if (command || entries.some(({ kind }) => /^(user|wrap-up|compaction)$/.test(kind)))
      answered = false
    else if (entries.some(({ kind }) => /^(assistant|thought|call|todos|error)$/.test(kind)))
      [answered, printed] = [true, false]
  }
}
