import path from 'node:path'
import { claudeHeadless } from '../claude/headless.ts'
import { codexHeadless } from '../codex/headless.ts'
import { opencodeHeadless } from '../opencode/headless.ts'
import { optionIn, readCommandLine } from './command-line.ts'
import type { Driver, ResumableRun, RunContext } from './driver.ts'

const DRIVERS = new Map<string, Driver>([
  ['claude', claudeHeadless],
  ['codex', codexHeadless],
  ['opencode', opencodeHeadless],
])

/** A shell's `<(...)`, or standard input by name. The first launch drains it. */
const PIPE = /(^|=)\/(dev\/stdin|(dev|proc\/self)\/fd\/(?![12]$)\d+)$/

/** What can be done about a command. `service` is for the `spare` option of `runProcess`. */
export type HeadlessPlan =
  | { readonly kind: 'resumable'; readonly run: ResumableRun; readonly service?: string }
  | { readonly kind: 'one-shot'; readonly why: string; readonly service?: string }
  | { readonly kind: 'unsupported' }

/** Works out how to keep `claude -p`, `codex exec` or `opencode run` going. Starts nothing. */
export const planHeadless = (args: readonly string[], context: RunContext): HeadlessPlan => {
  const driver = DRIVERS.get(path.parse(context.program).name)
  const line = driver && readCommandLine(args, driver.syntax)
  if (!line || !driver.isHeadless(line)) return { kind: 'unsupported' }

  const [obstacle] = Object.entries(driver.obstacles).flatMap(([names, why]) => {
    const option = optionIn(line, names)
    return option?.name ? [`${option.name} ${why}`] : []
  })
  const doubt =
    line.doubtful &&
    `it is not known what ${line.doubtful} takes; use --name=value, and put the prompt after --`
  const run = obstacle ?? doubt ?? driver.plan(line, context)
  const service = driver.service ? { service: driver.service } : {}
  if (typeof run === 'string') return { kind: 'one-shot', why: run, ...service }

  const pipe = run.resumeArgs('').find((word) => PIPE.test(word))
  if (pipe)
    return {
      kind: 'one-shot',
      why: `${pipe} can be used only once; name a file instead`,
      ...service,
    }
  return { kind: 'resumable', run, ...service }
}
