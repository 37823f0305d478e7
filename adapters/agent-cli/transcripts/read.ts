import { defaultResumeSettings } from '../../../core/public.ts'
import type { Item, Outcome, Templates } from '../../../core/public.ts'
import { withoutOurPrompts } from '../../../ports/host.ts'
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
  /** The search for them ends after this many characters. By default, 256 MB. */
  readonly longestSearch?: number
  /** The user's own wording of turnkeeper's prompts, which count as no message of theirs. */
  readonly templates?: Templates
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
  /** The session has messages or records before those that were read. */
  readonly partial: boolean
}

const LONGEST_SEARCH = 256 * 2 ** 20

/** A wrap-up is brief, so the order for one is looked for only this far back. */
const LONGEST_WRAP_UP = { deeds: 40, length: 2 * 2 ** 20 }

const isPrompt = ({ kind }: Entry): boolean => kind === 'user'

const isOurs = (text: string, templates: Templates): boolean =>
  withoutOurPrompts([{ kind: 'user', text }], templates).length === 0

const isAutomatic = (entry: Entry, { templates }: TranscriptOptions): boolean =>
  entry.kind === 'user' &&
  (entry.automatic === true ||
    isOurs(entry.text, defaultResumeSettings.templates) ||
    (templates !== undefined && isOurs(entry.text, templates)))

/** Reads back as far as needed. `entries` and its end, `tail`, are oldest first. */
const gather = async (lines: Lines, options: TranscriptOptions) => {
  const { exchanges = 0, longestSearch = LONGEST_SEARCH } = options
  let partial = false
  const records: (readonly Dated[])[] = []
  let cli: TranscriptCli | undefined
  let tail: readonly Dated[] | undefined
  let damaged = 0
  let outcome: Outcome | undefined
  /** Undefined until the start of the last turn, or an order to wrap it up, is reached. */
  let wrappingUp: boolean | undefined
  const seen = { deeds: 0, prompts: 0, requests: 0, length: 0 }

  for await (const { entries, length, ...record } of standing(recordsIn(lines))) {
    cli ??= record.cli
    damaged = Math.max(damaged, record.damaged)
    if (entries.length > 0) records.push(entries)
    outcome ??= entries.findLast((entry) => entry.kind === 'outcome')?.outcome
    seen.deeds += entries.filter(isDeed).length
    seen.prompts += entries.filter(isPrompt).length
    seen.requests += entries.filter((each) => isPrompt(each) && !isAutomatic(each, options)).length
    seen.length += length
    if (!outcome || seen.deeds === 0) continue

    tail ??= records.toReversed().flat()
    const far = seen.deeds > LONGEST_WRAP_UP.deeds || seen.length > LONGEST_WRAP_UP.length
    if (cli !== 'claude' || outcome.kind !== 'completed' || seen.prompts > 0 || far)
      wrappingUp ??= false
    wrappingUp ??= entries.find((entry) => entry.kind === 'wrap-up')?.active
    if (wrappingUp === undefined) continue
    // One prompt too many, because Codex names a turn's model just before its prompt.
    partial = exchanges === 0 || seen.requests > exchanges || seen.length > longestSearch
    if (partial) break
  }
  const entries = records.toReversed().flat()
  return { cli, damaged, partial, entries, tail: tail ?? entries, wrappingUp: wrappingUp ?? false }
}

const lastExchanges = (items: readonly Item[], count: number): readonly Item[] => {
  const prompts = items.flatMap(({ kind }, index) => (kind === 'user' ? [index] : []))
  return count === 0 ? [] : items.slice(prompts.at(-count)).filter(({ kind }) => kind !== 'thought')
}

/**
 * Reads a session of Claude Code, Codex, OpenCode or pi, or a headless run's JSON output, from lines
 * given last first, as by `transcriptLines`. Takes no more lines than it needs. Null if they hold no turn.
 */
export const readTranscript = async (
  lines: Lines,
  options: TranscriptOptions,
): Promise<Transcript | null> => {
  const { zone, writtenAt, exchanges = 0 } = options
  const { cli, damaged, partial, entries, tail, wrappingUp } = await gather(lines, options)
  const facts = entries.filter((entry) => entry.kind === 'fact')
  const latest = (name: Fact) => facts.findLast(({ fact }) => fact === name)?.value
  const provider = cli === 'pi' || cli === 'opencode' ? latest('provider') : cli
  const end = tailOf(tail, { endedAt: writtenAt, zone, provider }, wrappingUp)
  if (!cli || !end) return null

  const spoken = entries.filter((entry) => !isAutomatic(entry, options))
  return {
    ...end,
    partial,
    cli,
    damaged,
    conversation: lastExchanges(itemsOf(spoken), exchanges),
    title: latest('name') ?? latest('title'),
    provider: latest('provider'),
    model: latest('model'),
    cwd: latest('cwd'),
  }
}
