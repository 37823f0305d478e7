import path from 'node:path'
import { cliNamed } from '../clis.ts'
import { isArchived, transcriptLines } from '../codex/transcript-files.ts'
import { findTranscript } from '../transcripts/find.ts'
import { readTranscript } from '../transcripts/read.ts'
import { optionIn, readCommandLine } from './command-line.ts'
import type { Recorded, ResumableRun, RunContext } from './driver.ts'

/** A shell's `<(...)`, or standard input by name. The first launch drains it. */
const PIPE = /(^|=)\/(dev\/stdin|(dev|proc\/self)\/fd\/(?![12]$)\d+)$/

/** What can be done about a command. `service` is for the `spare` option of `runProcess`. */
export type HeadlessPlan =
  | { readonly kind: 'resumable'; readonly run: ResumableRun; readonly service?: string }
  | { readonly kind: 'one-shot'; readonly why: string; readonly service?: string }
  | { readonly kind: 'unsupported' }

const recordedBy = (cli: string, context: RunContext): Recorded => {
  const fileOf = async (session: string) =>
    cli === 'claude' || cli === 'codex' ? findTranscript(cli, session, context.env) : null
  const read = async (session: string, exchanges = 0) => {
    const file = await fileOf(session)
    const options = { zone: context.zone, writtenAt: 0, exchanges }
    const transcript = file && (await readTranscript(transcriptLines(file), options))
    return file && transcript ? { ...transcript, file } : undefined
  }
  return {
    fileOf,
    endOf: async (session) => {
      const end = await read(session)
      if (!end) return undefined
      const { turn, repliedAt, usage: windows, paid, file } = end
      return {
        turn,
        repliedAt,
        usage: { windows, paid, inferred: true },
        archived: isArchived(file),
      }
    },
    history: async (session, exchanges) => {
      const end = await read(session, exchanges)
      return end && { items: end.conversation, title: end.title, file: end.file }
    },
  }
}

/** Works out how to keep `claude -p`, `codex exec` or `opencode run` going. Starts nothing. */
export const planHeadless = (args: readonly string[], context: RunContext): HeadlessPlan => {
  const cli = path.parse(context.program).name
  const driver = cliNamed(cli)?.headless
  const line = driver && readCommandLine(args, driver.syntax)
  if (!line || !driver.isHeadless(line)) return { kind: 'unsupported' }

  const [obstacle] = Object.entries(driver.obstacles).flatMap(([names, why]) => {
    const option = optionIn(line, names)
    return option?.name ? [`${option.name} ${why}`] : []
  })
  const doubt =
    line.doubtful &&
    `it is not known what ${line.doubtful} takes; use --name=value, and put the prompt after --`
  const run = obstacle ?? doubt ?? driver.plan(line, context, recordedBy(cli, context))
  const service = driver.service ? { service: driver.service } : {}
  if (typeof run === 'string') return { kind: 'one-shot', why: run, ...service }

  const pipe = run.resumeArgs('').find((word) => PIPE.test(word))
  const why = pipe && `${pipe} can be used only once; name a file instead`
  return why ? { kind: 'one-shot', why, ...service } : { kind: 'resumable', run, ...service }
}
