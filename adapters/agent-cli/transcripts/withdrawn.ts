import * as t from 'io-ts'
import { withCommands, withOwnSummaries } from '../claude/transcript-links.ts'
import { PiLink } from '../pi-agent/transcript.ts'
import { decoded, maybe, tagged } from './decode.ts'
import type { TranscriptCli } from './entry.ts'
import type { Records, Translated } from './records.ts'

const emptied = (record: Translated): Translated => ({ ...record, entries: [] })

const codexEvent = <Props extends t.Props>(type: string, props: Props) =>
  tagged('event_msg', { payload: tagged(type, props) })

const Rollback = codexEvent('thread_rolled_back', { num_turns: t.number })
const TurnStart = codexEvent('task_started', {})
const Prompt = t.union([
  codexEvent('user_message', {}),
  codexEvent('item_completed', { item: tagged('UserMessage', {}) }),
])

/** Older versions of Codex keep the turns that were rolled back, and then record how many. */
async function* withoutRollbacks(records: Records): Records {
  let prompts = 0
  // A turn's start is recorded before its prompt, and goes with it.
  let opening = false
  for await (const record of records) {
    const { json, entries } = record
    if (Rollback.is(json)) prompts += json.payload.num_turns
    const withdrawn: boolean = prompts > 0 || (opening && TurnStart.is(json))
    if (prompts > 0 && Prompt.is(json)) {
      prompts--
      opening = true
    } else if (entries.some(({ kind }) => kind === 'outcome')) opening = false
    yield withdrawn ? emptied(record) : record
  }
}

const Sidechain = t.type({ isSidechain: t.literal(true), agentId: maybe(t.string) })

/** This many records of a named subagent, and no turn of its parent, make the file its own. */
const MOST_INLINE_RECORDS = 200

/** A subagent's records count only in a transcript of its own. */
async function* withoutSubagents(records: Records): Records {
  let owner: 'parent' | 'subagent' | undefined
  let held: Translated[] = []
  for await (const record of records) {
    const sidechain = decoded(Sidechain, record.json)
    if (!sidechain || owner === 'subagent') {
      if (record.entries.some(({ kind }) => kind === 'outcome')) owner ??= 'parent'
      yield record
    } else if (!owner && held.push(record) > MOST_INLINE_RECORDS && sidechain.agentId) {
      owner = 'subagent'
      yield* held
      held = []
    }
  }
  if (!owner) yield* held
}

const Link = t.type({
  uuid: t.string,
  parentUuid: t.union([t.string, t.null]),
  subtype: maybe(t.string),
})

/** Claude Code was told to go on from an earlier record. An id of zeros takes that back. */
const Rewind = tagged('last-prompt', {
  explicit: t.literal(true),
  leafUuid: t.union([t.string, t.null]),
})

/** A parent that is not found within this many characters is taken to be lost. */
const LONGEST_BRANCH = 32 * 2 ** 20

const hasPrompt = ({ entries }: Translated): boolean => entries.some(({ kind }) => kind === 'user')

/**
 * Claude Code keeps what was rewound or edited, and links the next record past it. Links also pass
 * over the results of parallel calls, so only a stretch that holds a prompt counts as withdrawn.
 */
async function* withoutBranches(records: Records): Records {
  // Null when the conversation began anew, and undefined when any record may come next.
  let parent: string | null | undefined
  let passed: Translated[] = []
  let length = 0
  let linked = false
  for await (const record of records) {
    const link = decoded(Link, record.json)
    if (!linked && Rewind.is(record.json)) {
      parent = /^[0-]+$/.test(record.json.leafUuid ?? '') ? undefined : record.json.leafUuid
      linked = true
    }
    if (parent === null) {
      yield link ? emptied(record) : record
      continue
    }
    const found = link !== undefined && link.uuid === parent
    if (parent !== undefined && !found && (length += record.length) < LONGEST_BRANCH) {
      passed.push(record)
      continue
    }
    const withdrawn = found && passed.some(hasPrompt)
    yield* passed.map((each) => (withdrawn && decoded(Link, each.json) ? emptied(each) : each))
    yield record
    passed = []
    length = 0
    linked ||= link !== undefined
    // A compaction has no parent either, but withdraws nothing.
    parent = link?.parentUuid === null && !hasPrompt(record) ? undefined : link?.parentUuid
  }
  yield* passed
}

/** A branch's entries each name the one before. After a lost one, the next in the file stands in. */
async function* withoutPiBranches(records: Records): Records {
  let parent: string | null | undefined
  let passed: Translated[] = []
  for await (const record of records) {
    const { json, entries } = record
    if (!PiLink.is(json) || entries.some((entry) => entry.kind === 'fact' && entry.fact === 'name'))
      yield record
    if (!PiLink.is(json)) continue
    if (parent === undefined || parent === json.id) {
      yield record
      parent = json.parentId
      passed = []
    } else if (parent !== null) passed.push(record)
  }
  yield* passed
}

const FILTERS: Readonly<Record<TranscriptCli, (records: Records) => Records>> = {
  claude: (records) => withOwnSummaries(withoutBranches(withCommands(withoutSubagents(records)))),
  codex: withoutRollbacks,
  opencode: (records) => records,
  pi: withoutPiBranches,
}

/** The records of the conversation as it stands, without what the user took back. */
export async function* standing(records: AsyncGenerator<Translated, void>): Records {
  const last = await records.next()
  if (last.done) return
  async function* all(first: Translated): Records {
    yield first
    yield* records
  }
  try {
    yield* FILTERS[last.value.cli](all(last.value))
  } finally {
    await records.return()
  }
}
