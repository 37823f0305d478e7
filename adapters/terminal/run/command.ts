import type { ResumeSettings } from '../../../core/public.ts'
import { layeredSettings, plainLine, readAutoresume } from '../../../ports/host.ts'
import { cliRoute, planHeadless, type RunContext } from '../../agent-cli/index.ts'
import { readMachineSettings, runProcess } from '../../node/index.ts'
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

/** A reset within `--max-wait` is waited for however distant, unless the settings file alone says not. */
const ANY_RESET = { maxWait: '366d' }

const settingsFor = (maxHold: string | undefined, { env, warn }: Terminal): ResumeSettings => {
  const options = { autoresume: maxHold === undefined ? {} : { ...ANY_RESET, maxHold } }
  const [misuse] = readAutoresume(options).problems
  if (misuse) throw new UsageError(misuse.replace('autoresume.maxHold', '--max-wait'))
  const machine = readMachineSettings(env)
  const layers = [{ autoresume: ANY_RESET }, machine.settings, options]
  const { settings, problems } = readAutoresume(layers.reduce(layeredSettings))
  for (const problem of [...machine.problems, ...problems]) warn(`turnkeeper: ${problem}`)
  return { ...settings, names: { maxHold: '--max-wait' } }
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

const start = async (
  [program = '', ...args]: readonly string[],
  settings: ResumeSettings,
  terminal: Terminal,
): Promise<number> => {
  const { clock, env } = terminal
  const startedAt = clock.now()
  const context = contextOf(program, terminal, startedAt)
  const plan = planHeadless(args, context)
  const route = await cliRoute(args, context)
  const self = [...process.argv.slice(0, 2), 'run', `--halt-since=${startedAt}`]
  const haltCommand = (launched: readonly string[]) => [...self, '--', program, ...launched]
  switch (plan.kind) {
    case 'unsupported':
      throw new UsageError(
        `cannot keep '${program}' going as given; use claude -p, codex exec or opencode run`,
      )
    case 'resumable':
      return interruptibly((signal) =>
        keepRunning({ ...plan, program, route, haltCommand }, settings, terminal, signal),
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
      return await start(command, settingsFor(values['max-wait'], terminal), terminal)
    } catch (error) {
      const message = error instanceof Error ? error.message : ''
      const unstarted = UNSTARTED.find((each) => each.error.test(message))
      if (!unstarted) throw error
      terminal.warn(`turnkeeper: ${plainLine(command[0])}: ${unstarted.why}`)
      return unstarted.code
    }
  },
}
