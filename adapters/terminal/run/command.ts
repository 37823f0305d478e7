import { plainLine, readAutoresume, type ResumeSettings } from '../../../core/index.ts'
import { planHeadless, type RunContext } from '../../agent-cli/index.ts'
import { runProcess } from '../../node/index.ts'
import { parse } from '../arguments.ts'
import { UsageError, type Command, type Terminal } from '../command.ts'
import { interruptibly } from '../signals.ts'
import { keepRunning } from './launches.ts'

const HELP = `Runs a headless agent. After a limit, waits and continues the same session.

Usage: turnkeeper run [OPTIONS] -- claude -p ...
       turnkeeper run [OPTIONS] -- codex exec ...
       turnkeeper run [OPTIONS] -- opencode run ...

Standard input, standard output and the exit code are the CLI's. Our own lines
go to standard error.

Options:
  --max-wait TIME  The most to wait in all, such as 90m or 2d (default: 6h)

Exits 2 on misuse, 126 if the CLI cannot be run, and 127 if it is not found.`

/** How a shell reports a program that it cannot start. */
const UNSTARTED = [
  { error: /^spawn .* ENOENT$/, why: 'command not found', code: 127 },
  { error: /^spawn .* EACCES$/, why: 'permission denied', code: 126 },
]

const OPTIONS = {
  'max-wait': { type: 'string' },
  // Not for users: it is how a run that was killed stops the work that outlives its CLI.
  'halt-since': { type: 'string' },
} as const

const settingsFor = (maxHold: string | undefined): ResumeSettings => {
  const { settings, problems } = readAutoresume({ autoresume: { maxHold } })
  if (problems[0]) throw new UsageError(problems[0].replace('autoresume.maxHold', '--max-wait'))
  // `--max-wait` is the only bound, so a reset within it is waited for, however distant.
  return { ...settings, maxWait: Infinity, names: { maxHold: '--max-wait' } }
}

const contextOf = (program: string, { clock, env }: Terminal, startedAt: number): RunContext => ({
  program,
  env,
  cwd: process.cwd(),
  zone: clock.zone(),
  startedAt,
})

const halt = async (
  [program = '', ...args]: readonly string[],
  since: number,
  terminal: Terminal,
): Promise<number> => {
  const plan = planHeadless(args, contextOf(program, terminal, since))
  if (plan.kind !== 'resumable') return 1
  const session = await plan.run.session('')
  if (session) await plan.run.halt?.(session)
  return 0
}

const start = (
  [program = '', ...args]: readonly string[],
  settings: ResumeSettings,
  terminal: Terminal,
): Promise<number> => {
  const { clock, env } = terminal
  const startedAt = clock.now()
  const plan = planHeadless(args, contextOf(program, terminal, startedAt))
  const self = [...process.argv.slice(0, 2), 'run', `--halt-since=${startedAt}`]
  const haltCommand = (launched: readonly string[]) => [...self, '--', program, ...launched]
  switch (plan.kind) {
    case 'unsupported':
      throw new UsageError(
        `cannot keep '${program}' going as given; use claude -p, codex exec or opencode run`,
      )
    case 'resumable':
      return interruptibly((signal) =>
        keepRunning({ ...plan, program, haltCommand }, settings, terminal, signal),
      )
    case 'one-shot':
      terminal.warn(`turnkeeper: this run will not be resumed: ${plainLine(plan.why)}`)
      return interruptibly((signal) =>
        runProcess(program, args, { env, signal, spare: plan.service }),
      )
  }
}

/** `turnkeeper run`. */
export const run: Command = {
  help: HELP,
  run: async (args, terminal) => {
    const split = args.indexOf('--')
    const command = args.slice(split + 1)
    if (split < 0 || !command[0]) throw new UsageError('put the command to run after --')
    const { values, positionals } = parse(args.slice(0, split), OPTIONS)
    if (positionals[0]) throw new UsageError(`'${positionals[0]}' belongs after --`)
    if (values['halt-since']) return halt(command, Number(values['halt-since']), terminal)
    try {
      return await start(command, settingsFor(values['max-wait']), terminal)
    } catch (error) {
      const message = error instanceof Error ? error.message : ''
      const unstarted = UNSTARTED.find((each) => each.error.test(message))
      if (!unstarted) throw error
      terminal.warn(`turnkeeper: ${plainLine(command[0])}: ${unstarted.why}`)
      return unstarted.code
    }
  },
}
