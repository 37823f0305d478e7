import { randomUUID } from 'node:crypto'
import path from 'node:path'
import { runProcess } from '../completion/process.ts'
import { keptWords, operandsIn, optionIn } from '../headless/command-line.ts'
import type { CommandLine, Syntax } from '../headless/command-line.ts'
import type { Driver, RunContext } from '../headless/driver.ts'
import { haltSession, sessionEnd, sessionTitled, type Ask } from './headless-sessions.ts'

const SYNTAX: Syntax = {
  one: `-m -p -s -u --agent --attach --command --dir --format --log-level --model --password --port
    --server --session --username --variant`,
  optional: '--title',
  many: '-f --file',
  toggle: `-c -h -i -v --auto --continue --dangerously-skip-permissions --fork --interactive
    --print-logs --pure --share --standalone --thinking`,
}

const FIRST_LAUNCH_ONLY = '-c --continue -s --session --fork --title -f --file'
const LOOKUP_MS = 60_000

/** Version 2 creates a session for an id that it does not know, so each is read before a resume. */
const wellFormed = (id: string | undefined): string | undefined => /^ses_\w+$/.exec(id ?? '')?.[0]

const askerFor = (line: CommandLine, context: RunContext): Ask => {
  const cwd = path.resolve(context.cwd, optionIn(line, '--dir')?.value ?? '')
  const isolation = optionIn(line, '--pure --standalone')?.words ?? []
  const program = context.program.includes(path.sep)
    ? path.resolve(context.cwd, context.program)
    : context.program
  return (...args) =>
    runProcess(program, args[0] === '--version' ? args : [...args, ...isolation], {
      cwd,
      env: { ...context.env, PWD: cwd },
      input: '',
      signal: AbortSignal.timeout(LOOKUP_MS),
    })
}

export const opencodeHeadless: Driver = {
  syntax: SYNTAX,
  isHeadless: (line) => operandsIn(line)[0]?.value === 'run',
  obstacles: {
    '--attach --server': 'runs the session elsewhere',
    '--command': 'may choose an agent and model that a resume would lose',
    '-i --interactive': 'is not headless',
  },
  plan: (line, context) => {
    const [run] = operandsIn(line)
    const ask = askerFor(line, context)
    const common = {
      args: line.args,
      singleResult: false,
      announcedOn: undefined,
      endOf: (session: string) => sessionEnd(ask, session, context.zone),
      halt: (session: string) => haltSession(ask, session),
      resumeArgs: (session: string) => [
        ...keptWords(line, FIRST_LAUNCH_ONLY, run),
        `--session=${session}`,
      ],
    }

    if (optionIn(line, '--format')?.value === 'json') {
      const session = (opening: string) =>
        Promise.resolve(wellFormed(/"sessionID":"(.*?)"/.exec(opening)?.[1]))
      return { ...common, announcedOn: 'stdout', session }
    }

    if (optionIn(line, '-c --continue --fork'))
      return 'text output does not name its session; pass --session ID or --format json'
    const named = optionIn(line, '-s --session')
    if (named) return { ...common, session: () => Promise.resolve(wellFormed(named.value)) }

    // Version 1 lets nobody choose an id, so a new session is known by its title.
    const titled = optionIn(line, '--title')
    const title = titled?.value ?? `turnkeeper ${randomUUID()}`
    return {
      ...common,
      args: titled ? line.args : line.args.toSpliced((run?.index ?? 0) + 1, 0, `--title=${title}`),
      session: async () => wellFormed(await sessionTitled(ask, title, context.startedAt)),
    }
  },
}
