// Only Claude Code's event stream says that a reply was paid for. So a launch that a guard may
// pause prints events, from which the output that the user asked for is made again.
import { StringDecoder } from 'node:string_decoder'
import * as t from 'io-ts'
import type { Usage } from '../../../core/public.ts'
import { jsonIn } from '../../../ports/host.ts'
import { optionIn, type CommandLine } from '../headless/command-line.ts'
import { Amount, decoded, maybe, tagged } from '../transcripts/decode.ts'
import { planWindows } from './usage.ts'

const Limits = tagged('rate_limit_event', {
  rate_limit_info: t.type({
    status: t.string,
    resetsAt: maybe(Amount),
    isUsingOverage: maybe(t.boolean),
    unifiedWindows: maybe(t.record(t.string, t.type({ utilization: Amount, resetsAt: Amount }))),
  }),
})

const Result = tagged('result', { result: maybe(t.string), errors: maybe(t.array(t.string)) })
const Event = t.type({ type: t.string })

/** The figures of a reply. Undefined for any other event, and for a refusal. */
const usageIn = (event: unknown): Usage | undefined => {
  const info = decoded(Limits, event)?.rate_limit_info
  const paid = info?.isUsingOverage === true
  if (!info || (info.status === 'rejected' && !paid)) return undefined
  const windows = planWindows(
    Object.entries(info.unifiedWindows ?? {}).map(([id, { utilization, resetsAt }]) => ({
      id,
      usedPct: Math.round(utilization * 1e4) / 100,
      resetsAt: new Date(resetsAt * 1000).toISOString(),
    })),
  )
  if (!paid || windows.some(({ usedPercent }) => usedPercent >= 100)) return { windows, paid }
  // Extra usage begins when a window is full, and the event need not say which.
  const resetsAt = info.resetsAt ? info.resetsAt * 1000 : null
  return { windows: [...windows, { minutes: null, models: '', usedPercent: 100, resetsAt }], paid }
}

/** A command line's arguments, changed to print events. */
export const printingEvents = ({ args, parts }: CommandLine): readonly string[] => {
  const dropped = parts
    .filter(({ name }) => name === '--output-format')
    .flatMap(({ index, words }) => words.map((_, at) => index + at))
  const kept = args.filter((_, at) => !dropped.includes(at))
  return ['--output-format=stream-json', '--verbose', ...kept]
}

/** Reads the events of one launch. */
export interface EventReader {
  readonly write: (chunk: Buffer) => void
  /** What Claude Code would have printed for the command line, in `text` or `json`. */
  readonly printed: () => string
}

export const readEvents = (line: CommandLine, onUsage: (usage: Usage) => void): EventReader => {
  const format = optionIn(line, '--output-format')?.value ?? 'text'
  const isList = format === 'json' && optionIn(line, '--verbose') !== undefined
  const decoder = new StringDecoder()
  const listed: string[] = []
  let [unfinished, strays, last] = ['', '', '']

  const take = (text: string): void => {
    const event = jsonIn(text)
    const usage = usageIn(event)
    const result = decoded(Result, event)
    if (usage) onUsage(usage)
    if (!Event.is(event)) strays += `${text}\n`
    else if (isList) listed.push(text)
    else if (result)
      last =
        format === 'json' ? text : (result.result ?? `Error: ${result.errors?.join('; ') ?? ''}`)
  }

  return {
    write: (chunk) => {
      const [first = '', ...more] = decoder.write(chunk).split('\n')
      const lines = [unfinished + first, ...more]
      unfinished = lines.pop() ?? ''
      lines.forEach(take)
    },
    printed: () => {
      const output = listed.length > 0 ? `[${listed.join(',')}]` : last
      return strays + unfinished + (output === '' || output.endsWith('\n') ? output : `${output}\n`)
    },
  }
}
