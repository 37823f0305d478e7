import { plainLine, readAutoresume, type ResumeSettings } from '../../../core/index.ts'
import { planHeadless } from '../../agent-cli/index.ts'
import { parse } from '../arguments.ts'
import { UsageError, type Command, type Terminal } from '../command.ts'
import { interruptibly } from '../signals.ts'
import { launch } from './child.ts'
import { keepRunning } from './keeper.ts'

const HELP = `Runs a headless agent. After a limit, waits and continues the same session.

Usage: turnkeeper run [OPTIONS] -- claude -p ...
       turnkeeper run [OPTIONS] -- codex exec ...
       turnkeeper run [OPTIONS] -- opencode run ...

Standard input, standard output and the exit code are the CLI's. Our own lines
go to standard error.

Options:
  --max-wait TIME  The most to wait in all, such as 90m or 2d (default: 6h)

Exits 2 on misuse, and 127 if the CLI is not found.`

const NOT_FOUND = 127

const OPTIONS = { 'max-wait': { type: 'string' } } as const

const settingsFor = (maxHold: string | undefined): ResumeSettings => {
  const { settings, problems } = readAutoresume({ autoresume: { maxHold } })
  if (problems[0]) throw new UsageError(problems[0].replace('autoresume.maxHold', '--max-wait'))
  return settings
}

const start = (
  [program = '', ...args]: readonly string[],
  settings: ResumeSettings,
  terminal: Terminal,
): Promise<number> => {
  const { clock, env } = terminal
  const context = { program, env, cwd: process.cwd(), zone: clock.zone(), startedAt: clock.now() }
  const plan = planHeadless(args, context)
  switch (plan.kind) {
    case 'unsupported':
      throw new UsageError(
        `cannot keep '${program}' going as given; use claude -p, codex exec or opencode run`,
      )
    case 'resumable':
      return keepRunning(program, plan.run, settings, terminal)
    case 'one-shot': {
      terminal.warn(`turnkeeper: this run will not be resumed: ${plainLine(plan.why)}`)
      const child = launch({ program, args, env })
      return interruptibly(async () => (await child.exit).code, child.stop)
    }
  }
}

const isMissing = (error: unknown): boolean =>
  error instanceof Error && /^spawn .* ENOENT$/.test(error.message)

/** `turnkeeper run`. */
export const run: Command = {
  help: HELP,
  run: async (args, terminal) => {
    const split = args.indexOf('--')
    const command = args.slice(split + 1)
    if (split < 0 || !command[0]) throw new UsageError('put the command to run after --')
    const { values, positionals } = parse(args.slice(0, split), OPTIONS)
    if (positionals[0]) throw new UsageError(`'${positionals[0]}' belongs after --`)
    try {
      return await start(command, settingsFor(values['max-wait']), terminal)
    } catch (error) {
      if (!isMissing(error)) throw error
      terminal.warn(`turnkeeper: ${plainLine(command[0])}: command not found`)
      return NOT_FOUND
    }
  },
}
