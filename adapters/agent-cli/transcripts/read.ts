import type { Item, Outcome } from '../../../core/public.ts'
import type { Dated, Entry, Fact, TranscriptCli } from './entry.ts'
import { itemsOf } from './items.ts'
import { recordsIn, type Lines } from './records.ts'
import { isDeed, tailOf, type Tail } from './tail.ts'
import { standing } from './withdrawn.ts'

/** How to read a transcript. */
export interface TranscriptOptions {
  /** The IANA zone of the machine that wrote it, since Codex names none in its messages. */
  readonly zone: string
  /** The time of records that have none, as in `codex exec --json`, in epoch milliseconds. */
  readonly writtenAt: number
  /** How many of the user's last messages to read, each with what followed it. None by default. */
  readonly exchanges?: number
}

/** The end of a session. Its title, provider, model and folder are those in the part that was read. */
export interface Transcript extends Tail {
  readonly cli: TranscriptCli
  /** The exchanges that were asked for, oldest first. */
  readonly conversation: readonly Item[]
  readonly title: string | undefined
  /** The CLI's own name for the endpoint, such as `openai` or `customEndpoint`. */
  readonly provider: string | undefined
  readonly model: string | undefined
  /** The agent's working folder. */
  readonly cwd: string | undefined
  /** How many torn or damaged records were skipped. One of them may have ended the turn. */
  readonly damaged: number
}

/** The search for earlier exchanges ends after this many characters. */
const LONGEST_SEARCH = 256 * 2 ** 20

/** A wrap-up is brief, so the order for one is looked for only this far back. */
const LONGEST_WRAP_UP = { deeds: 40, length: 2 * 2 ** 20 }

const isPrompt = ({ kind }: Entry): boolean => kind === 'user'

/** Reads back as far as needed. `entries` and its end, `tail`, are oldest first. */
const gather = async (lines: Lines, exchanges: number) => {
  const records: (readonly Dated[])[] = []
  let cli: TranscriptCli | undefined
  let tail: readonly Dated[] | undefined
  let damaged = 0
  let outcome: Outcome | undefined
  /** Undefined until the start of the last turn, or an order to wrap it up, is reached. */
  let wrappingUp: boolean | undefined
  const seen = { deeds: 0, prompts: 0, length: 0 }

  for await (const { entries, length, ...record } of standing(recordsIn(lines))) {
    cli ??= record.cli
    damaged = Math.max(damaged, record.damaged)
    if (entries.length > 0) records.push(entries)
    outcome ??= entries.findLast((entry) => entry.kind === 'outcome')?.outcome
    seen.deeds += entries.filter(isDeed).length
    seen.prompts += entries.filter(isPrompt).length
    seen.length += length
    if (!outcome || seen.deeds === 0) continue

    tail ??= records.toReversed().flat()
    const far = seen.deeds > LONGEST_WRAP_UP.deeds || seen.length > LONGEST_WRAP_UP.length
    if (cli !== 'claude' || outcome.kind !== 'completed' || seen.prompts > 0 || far)
      wrappingUp ??= false
    wrappingUp ??= entries.find((entry) => entry.kind === 'wrap-up')?.active
    if (wrappingUp === undefined) continue
    // One prompt too many, because Codex names a turn's model just before its prompt.
    if (exchanges === 0 || seen.prompts > exchanges || seen.length > LONGEST_SEARCH) break
  }
  const entries = records.toReversed().flat()
  return { cli, damaged, entries, tail: tail ?? entries, wrappingUp: wrappingUp ?? false }
}

const lastExchanges = (items: readonly Item[], count: number): readonly Item[] => {
  const prompts = items.flatMap(({ kind }, index) => (kind === 'user' ? [index] : []))
  return count === 0 ? [] : items.slice(prompts.at(-count)).filter(({ kind }) => kind !== 'thought')
}

/**
 * Reads a Claude Code transcript, a Codex rollout or the JSON output of either, from lines given
 * last first, as by `transcriptLines`. Takes no more lines than it needs. Null if they hold no turn.
 */
export const readTranscript = async (
  lines: Lines,
  { zone, writtenAt, exchanges = 0 }: TranscriptOptions,
): Promise<Transcript | null> => {
  const { cli, damaged, entries, tail, wrappingUp } = await gather(lines, exchanges)
  const end = tailOf(tail, { endedAt: writtenAt, zone, provider: cli }, wrappingUp)
  if (!cli || !end) return null

  const facts = entries.filter((entry) => entry.kind === 'fact')
  const latest = (name: Fact) => facts.findLast(({ fact }) => fact === name)?.value
  return {
    ...end,
    cli,
    damaged,
    conversation: lastExchanges(itemsOf(entries), exchanges),
    title: latest('name') ?? latest('title'),
    provider: latest('provider'),
    model: latest('model'),
    cwd: latest('cwd'),
  }
}
