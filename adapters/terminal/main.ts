import { UsageError, type Run, type Terminal } from './command.ts'
import manifest from './package.json' with { type: 'json' }

/** Each is loaded only when it runs, so that `--version` and the smaller commands start sooner. */
const COMMANDS = new Map<string, () => Promise<{ readonly help: string; readonly run: Run }>>([
  ['status', () => import('./status/command.ts')],
  ['resume', () => import('./resume/command.ts')],
  ['cancel', () => import('./cancel/command.ts')],
  ['explain', () => import('./explain/command.ts')],
  ['run', () => import('./run/command.ts')],
  ['recap', () => import('./recap/command.ts')],
  ['brief', () => import('./brief/command.ts')],
  ['notify', () => import('./notify/command.ts')],
  ['setup', () => import('./setup/command.ts')],
])

const HELP = `Works out why a coding agent stopped, resumes it, and says where it stands.

Usage: turnkeeper [COMMAND] [OPTIONS]

Commands:
  status         List every agent: what needs you, what waits, what finished (the default)
  resume         Continue a stopped agent now
  cancel         Drop an agent's wait
  explain        Say how an agent's last turn ended, and when it can go on
  run            Run a headless agent, and resume it after a limit
  recap          Say in a few lines where a session stands
  brief          Print what another agent needs to take over a session
  notify         Send a test notification
  setup          Install turnkeeper in an agent's own interface

Options:
  -h, --help     Show this help, or a command's
  -V, --version  Show the version`

const ANSWERS = new Map([
  ['-h', HELP],
  ['--help', HELP],
  ['help', HELP],
  ['-V', manifest.version],
  ['--version', manifest.version],
])

/** What follows `--` belongs to someone else. */
const wantsHelp = (args: readonly string[]): boolean =>
  /^-(h|-help)$/.test(args.find((arg) => ['-h', '--help', '--'].includes(arg)) ?? '')

const dispatch = async (argv: readonly string[], terminal: Terminal) => {
  const bare = argv.length === 0 || /^--(json|watch|since)\b/.test(argv[0] ?? '')
  const typed = argv[0] === 'help' && argv[1] ? [argv[1], '--help'] : argv
  const [name = '', ...args] = bare ? ['status', ...argv] : typed
  const command = await COMMANDS.get(name)?.()
  if (command && !wantsHelp(args)) return command.run(args, terminal)

  const answer = command?.help ?? ANSWERS.get(name)
  if (!answer)
    throw new UsageError(`unknown ${name.startsWith('-') ? 'option' : 'command'} '${name}'`)
  terminal.print(answer)
  return 0
}

/** Runs `turnkeeper`. Resolves to its command's exit code, to 1 if that fails, or to 2 for misuse. */
export const main = (argv: readonly string[], terminal: Terminal): Promise<number> =>
  dispatch(argv, terminal).catch(async (error: unknown) => {
    const { complain } = await import('./complaint.ts')
    return complain(error, terminal)
  })
