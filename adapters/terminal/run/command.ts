import { planHeadless, type HeadlessPlan } from '../../agent-cli/index.ts'
import { findProgram, runProcess } from '../../node/index.ts'
import { messageOf, parse, UsageError, type Run, type Terminal } from '../command.ts'
import { interruptibly } from '../signals.ts'
import { say } from '../wording.ts'
import { contextOf, createJob, type Origin, type Planned } from './job.ts'
import { keepRunning } from './keep-running.ts'
import { givenSettings, SETTING_OPTIONS } from './options.ts'
import { wordsOf } from './words.ts'

export const help = `Runs a headless agent. After a limit, waits and continues the same session.

Usage: turnkeeper run [OPTIONS] -- claude -p ...
       turnkeeper run [OPTIONS] -- codex exec ...
       turnkeeper run [OPTIONS] -- opencode run ...

Standard input, standard output and the exit code are the CLI's. turnkeeper's
lines go to standard error. If this process ends during a wait,
\`turnkeeper resume --due\` continues the job.

Options:
  --max-wait TIME        The most to wait in all, such as 90m or 2d (default: 6h)
  --fallback COMMAND     Takes over during a long limit, such as 'claude -p'.
                         Repeatable. It is run as written, with no shell
  --fallback-after TIME  Use a fallback only for a longer wait (default: 10m)

Bounds on what is spent after the first stop:
  --max-unattended TIME  Begin no new wait once this has passed (default: 24h)
  --max-resumes N        The most resumes (default: 500)
  --reserve PERCENT      Keep this much of every usage window (default: 0)
  --[no-]paid-overage    Allow paid extra usage and credits (default: no)
  --quiet-hours SPAN     Hours in which not to resume, such as 11pm-7am

Exits 75 if it gives up on a limit, 2 on misuse, 126 if the CLI cannot be run,
and 127 if it is not found.`

/** How a shell reports a program that it cannot start. */
const UNSTARTED = [
  { error: /^spawn .* ENOENT$/, why: 'command not found', code: 127 },
  { error: /^spawn .* EACCES$/, why: 'permission denied', code: 126 },
]

const OPTIONS = {
  ...SETTING_OPTIONS,
  fallback: { type: 'string', multiple: true },
  // Not for users: it is how a run that was killed stops the work that outlives its CLI.
  'halt-since': { type: 'string' },
} as const

const commandOf = ([program = '', ...args]: readonly string[]): Planned => ({ program, args })

const halt = async (plan: HeadlessPlan): Promise<number> => {
  if (plan.kind !== 'resumable') return 1
  const session = await plan.run.session('')
  if (session) await plan.run.halt?.(session)
  return 0
}

const start = async (
  plan: HeadlessPlan,
  commands: readonly [Planned, ...Planned[]],
  origin: Origin,
  terminal: Terminal,
): Promise<number> => {
  const [{ program, args }, ...fallbacks] = commands
  for (const fallback of fallbacks)
    if (!findProgram(fallback.program, origin))
      throw new UsageError(`--fallback: '${fallback.program}' is not a program that can be run`)
  if (plan.kind === 'unsupported')
    throw new UsageError(
      `this '${program}' command cannot be resumed; use claude -p, codex exec or opencode run`,
    )
  if (plan.kind === 'one-shot') {
    say(terminal, `this run will not be resumed: ${plan.why}`)
    const options = { env: origin.env, spare: plan.service }
    return interruptibly((signal) => runProcess(program, args, { ...options, signal }))
  }
  if (fallbacks[0] && !plan.run.history)
    throw new UsageError('--fallback works only when the first command is claude -p or codex exec')
  const job = await createJob(commands, origin, terminal.clock)
  return interruptibly((signal) => keepRunning(job, 'new', terminal, signal))
}

export const run: Run = async (args, terminal) => {
  const { env, clock } = terminal
  const split = args.indexOf('--')
  const command = commandOf(args.slice(split + 1))
  if (split < 0 || !command.program)
    throw new UsageError('put the command after --, as in: turnkeeper run -- claude -p ...')
  const { values, positionals } = parse(args.slice(0, split), OPTIONS)
  if (positionals[0]) throw new UsageError(`'${positionals[0]}' belongs after --`)
  const startedAt = Number(values['halt-since'] ?? clock.now())
  const origin = { cwd: process.cwd(), env, startedAt, given: givenSettings(values) }
  const plan = planHeadless(command.args, contextOf(command.program, origin, clock))
  if (values['halt-since']) return halt(plan)
  const fallbacks = (values.fallback ?? []).map((each) => commandOf(wordsOf(each)))
  return start(plan, [command, ...fallbacks], origin, terminal).catch((error: unknown) => {
    const unstarted = UNSTARTED.find((each) => each.error.test(messageOf(error)))
    if (!unstarted) throw error
    say(terminal, `${command.program}: ${unstarted.why}`)
    return unstarted.code
  })
}
