import { UsageError, type Command, type Terminal } from './command.ts'
import manifest from './package.json' with { type: 'json' }

/** Each is loaded only when it runs, so that `--version` and the smaller commands start sooner. */
const COMMANDS: readonly { name: string; summary: string; load: () => Promise<Command> }[] = [
  {
    name: 'status',
    summary: 'List every agent: what needs you, what waits, what finished (the default)',
    load: async () => (await import('./status/command.ts')).status,
  },
  {
    name: 'resume',
    summary: 'Continue a stopped agent now',
    load: async () => (await import('./resume/command.ts')).resume,
  },
  {
    name: 'cancel',
    summary: "Drop an agent's wait",
    load: async () => (await import('./cancel/command.ts')).cancel,
  },
  {
    name: 'explain',
    summary: "Say how an agent's last turn ended, and when it can go on",
    load: async () => (await import('./explain/command.ts')).explain,
  },
  {
    name: 'run',
    summary: 'Run a headless agent, and resume it after a limit',
    load: async () => (await import('./run/command.ts')).run,
  },
  {
    name: 'recap',
    summary: 'Say in a few lines where a session stands',
    load: async () => (await import('./recap/command.ts')).recap,
  },
  {
    name: 'brief',
    summary: 'Print what another agent needs to take over a session',
    load: async () => (await import('./brief/command.ts')).brief,
  },
  {
    name: 'notify',
    summary: 'Send a test notification',
    load: async () => (await import('./notify/command.ts')).notify,
  },
  {
    name: 'setup',
    summary: "Install turnkeeper in an agent's own interface",
    load: async () => (await import('./setup/command.ts')).setup,
  },
]

const HELP = `Works out why a coding agent stopped, resumes it, and says where it stands.

Usage: turnkeeper [COMMAND] [OPTIONS]

Commands:
${COMMANDS.map(({ name, summary }) => `  ${name.padEnd(15)}${summary}`).join('\n')}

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
  const command = await COMMANDS.find((each) => each.name === name)?.load()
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
