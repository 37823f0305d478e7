import { plainLine } from '../../../ports/host.ts'
import { planHeadless } from '../../agent-cli/index.ts'
import { findProgram, runProcess } from '../../node/index.ts'
import { parse } from '../arguments.ts'
import { UsageError, type Command, type Terminal } from '../command.ts'
import { interruptibly } from '../signals.ts'
import { contextOf, createJob, type Origin } from './job.ts'
import { keepRunning } from './keep-running.ts'
import { givenSettings, SETTING_OPTIONS } from './options.ts'
import { wordsOf } from './words.ts'

const HELP = `Runs a headless agent. After a limit, waits and continues the same session.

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

interface Words {
  readonly program: string
  readonly args: readonly string[]
}

const commandOf = ([program = '', ...args]: readonly string[]): Words => ({ program, args })

const halt = async (
  { program, args }: Words,
  origin: Origin,
  { clock }: Terminal,
): Promise<number> => {
  const plan = planHeadless(args, contextOf(program, origin, clock))
  if (plan.kind !== 'resumable') return 1
  const session = await plan.run.session('')
  if (session) await plan.run.halt?.(session)
  return 0
}

const start = async (
  command: Words,
  fallbacks: readonly Words[],
  origin: Origin,
  terminal: Terminal,
): Promise<number> => {
  const { program, args } = command
  const { clock } = terminal
  const plan = planHeadless(args, contextOf(program, origin, clock))
  for (const fallback of fallbacks)
    if (!findProgram(fallback.program, origin))
      throw new UsageError(`--fallback: '${fallback.program}' is not a program that can be run`)
  switch (plan.kind) {
    case 'unsupported':
      throw new UsageError(
        `this '${program}' command cannot be resumed; use claude -p, codex exec or opencode run`,
      )
    case 'resumable': {
      if (fallbacks[0] && !plan.run.history)
        throw new UsageError(
          '--fallback works only when the first command is claude -p or codex exec',
        )
      const job = await createJob([command, ...fallbacks], origin, clock)
      return interruptibly((signal) => keepRunning(job, 'new', terminal, signal))
    }
    case 'one-shot':
      terminal.warn(`turnkeeper: this run will not be resumed: ${plainLine(plan.why)}`)
      return interruptibly((signal) =>
        runProcess(program, args, { env: origin.env, signal, spare: plan.service }),
      )
  }
}

/** `turnkeeper run`. */
export const run: Command = {
  help: HELP,
  run: async (args, terminal) => {
    const { env, clock } = terminal
    const split = args.indexOf('--')
    const command = commandOf(args.slice(split + 1))
    if (split < 0 || !command.program)
      throw new UsageError('put the command after --, as in: turnkeeper run -- claude -p ...')
    const { values, positionals } = parse(args.slice(0, split), OPTIONS)
    if (positionals[0]) throw new UsageError(`'${positionals[0]}' belongs after --`)
    const startedAt = Number(values['halt-since'] ?? clock.now())
    const origin = { cwd: process.cwd(), env, startedAt, given: givenSettings(values) }
    if (values['halt-since']) return halt(command, origin, terminal)
    const fallbacks = (values.fallback ?? []).map((each) => commandOf(wordsOf(each)))
    try {
      return await start(command, fallbacks, origin, terminal)
    } catch (error) {
      const message = error instanceof Error ? error.message : ''
      const unstarted = UNSTARTED.find((each) => each.error.test(message))
      if (!unstarted) throw error
      terminal.warn(`turnkeeper: ${plainLine(command.program)}: ${unstarted.why}`)
      return unstarted.code
    }
  },
}
