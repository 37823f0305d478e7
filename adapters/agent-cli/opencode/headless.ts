import { randomUUID } from 'node:crypto'
import path from 'node:path'
import { keptWords, operandsIn, optionIn, readCommandLine } from '../headless/command-line.ts'
import type { CommandLine, Syntax } from '../headless/command-line.ts'
import type { HeadlessDriver, RunContext } from '../headless/driver.ts'
import { firstIn, JSON_MODEL, userOf } from '../settings.ts'
import { markLaunch } from './headless-mark.ts'
import { haltSession, hasStepBound, sessionEnd } from './headless-sessions.ts'
import { sessionTitled, sessionWait } from './headless-sessions.ts'
import { createClient, SERVICE, type Client } from './sessions.ts'
import { opencodeTexts } from './settings.ts'

const SYNTAX: Syntax = {
  one: `-m -p -s -u --agent --attach --command --dir --format --log-level --model --password --port
    --server --session --username --variant`,
  optional: '--title',
  many: '-f --file',
  toggle: `-c -h -i -v --auto --continue --dangerously-skip-permissions --fork --interactive
    --print-logs --pure --share --standalone --thinking`,
}

/** A password is for another server, and a run on one is never resumed. */
const FIRST_LAUNCH_ONLY = '-c --continue -s --session --fork --title -f --file -p --password'

/** Version 2 creates a session for an id that it does not know, so each is read before a resume. */
const wellFormed = (id: string | undefined): string | undefined => /^ses_\w+$/.exec(id ?? '')?.[0]

const clientFor = (line: CommandLine, context: RunContext): Client => {
  const cwd = path.resolve(context.cwd, optionIn(line, '--dir')?.value ?? '')
  const isolation = optionIn(line, '--pure --standalone')?.words ?? []
  const program = context.program.includes(path.sep)
    ? path.resolve(context.cwd, context.program)
    : context.program
  return createClient(context.env, cwd, program, isolation)
}

export const opencodeHeadless: HeadlessDriver = {
  syntax: SYNTAX,
  service: SERVICE,
  isHeadless: (line) => operandsIn(line)[0]?.value === 'run',
  model: async (line, { env, cwd }) =>
    optionIn(line, '-m --model')?.value ??
    optionIn(line, '--agent')?.words.join(' ') ??
    firstIn(await opencodeTexts(userOf(env), cwd), JSON_MODEL),
  obstacles: {
    '--attach --server': 'runs the session elsewhere',
    '--command': 'may choose an agent and model that a resume would lose',
    '-i --interactive': 'is not headless',
  },
  plan: (line, context) => {
    const [run] = operandsIn(line)
    const client = clientFor(line, context)
    const json = optionIn(line, '--format')?.value === 'json'
    const picks = optionIn(line, '-c --continue --fork')
    if (picks && !json)
      return 'text output does not name its session; pass --session ID or --format json'

    // Version 1 lets nobody choose an id, and prints none while it waits, so a title stands in.
    const named = picks ? undefined : optionIn(line, '-s --session')
    const given = optionIn(line, '--title')
    const title = picks || named ? undefined : (given?.value ?? `turnkeeper ${randomUUID()}`)
    const added = title && !given ? [`--title=${title}`] : []
    return {
      args: line.args.toSpliced((run?.index ?? 0) + 1, 0, ...added),
      singleResult: false,
      slowToRead: true,
      announcedOn: json ? 'stdout' : undefined,
      session: async (opening) =>
        wellFormed(
          /"sessionID":"(.*?)"/.exec(opening)?.[1] ??
            named?.value ??
            (title && (await sessionTitled(client, title, context.startedAt))),
        ),
      gate: (args) => {
        const name = optionIn(readCommandLine(args, SYNTAX), '-s --session')?.value ?? title
        const mark = { name: args.includes('--fork') ? undefined : name, folder: context.cwd }
        return markLaunch(args, mark, context.env)
      },
      endOf: (session) => sessionEnd(client, session, context.zone),
      ownWait: (session) => sessionWait(client, session, context),
      boundsLeft: async (session) =>
        (await hasStepBound(client, session)) ? "its agent's steps would start afresh" : [],
      halt: (session) => haltSession(client, session),
      resumeArgs: (session) => [...keptWords(line, FIRST_LAUNCH_ONLY, run), `--session=${session}`],
    }
  },
}
