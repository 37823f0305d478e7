import { randomBytes } from 'node:crypto'
import * as t from 'io-ts'
import type { ProcessOutput } from '../../node/index.ts'
import { eventsIn, unanswered, versionIn } from '../completion/isolated.ts'
import type { Answer, IsolatedCli, Job, CompletionDriver } from '../completion/driver.ts'
import type { Env } from '../settings.ts'
import { CONFIG_NAMES, opencodeRoute, refusePlugins } from './settings.ts'
import { failureOf, Fault } from './failure.ts'

const DELETION_MS = 10_000

/** The built-in `plan` agent can still run commands. One that may do nothing is sent no tools. */
const DENIED = { '*': 'deny' }

const environmentOf = async (cli: IsolatedCli, system: string): Promise<Env> => ({
  OPENCODE_CONFIG_CONTENT: JSON.stringify({
    ...(await opencodeRoute(cli)),
    snapshot: false,
    share: 'disabled',
    permission: DENIED,
    plugins: ['-opencode.tool.skill'],
    // OpenCode would expand `{file:…}` and `{env:…}` here.
    agent: {
      recap: { mode: 'primary', prompt: system.replaceAll('{', '{ '), permission: DENIED },
    },
  }),
  // The config folders hold MCP servers, plugins and instructions. The login is kept elsewhere.
  XDG_CONFIG_HOME: cli.folder,
  OPENCODE_TEST_HOME: cli.folder,
  OPENCODE_CONFIG: undefined,
  OPENCODE_CONFIG_DIR: undefined,
  OPENCODE_PERMISSION: undefined,
  OPENCODE_AUTO_SHARE: undefined,
  OPENCODE_DISABLE_AUTOUPDATE: '1',
  OPENCODE_DISABLE_CLAUDE_CODE: '1',
  OPENCODE_DISABLE_EXTERNAL_SKILLS: '1',
  OPENCODE_DISABLE_PROJECT_CONFIG: '1',
})

type Version = (job: Job, args: readonly string[], env: Env) => Promise<ProcessOutput>

const one: Version = ({ run, prompt }, args, env) =>
  run(['run', '--pure', ...args], { env: { ...env, OPENCODE_DB: ':memory:' }, input: prompt })

/** The login lives in the session database, so the real one is used, and the session deleted. */
const two: Version = async ({ run, prompt }, args, env) => {
  // Chosen here, so that it is known even when the run hangs before it prints anything.
  const id = `ses_${randomBytes(13).toString('hex')}`
  try {
    return await run(['run', '--standalone', `--session=${id}`, ...args], { env, input: prompt })
  } finally {
    const signal = AbortSignal.timeout(DELETION_MS)
    await run(['session', 'delete', '--standalone', id], { env, signal }).catch(() => undefined)
  }
}

const VERSIONS: Readonly<Record<number, Version>> = { 1: one, 2: two }

const Text = t.type({ type: t.literal('text'), part: t.type({ text: t.string }) })

const Failed = t.type({ type: t.literal('error'), error: Fault })

/** Both versions report a vendor that has no login just as they do an unknown model. */
const NO_ROUTE = ['UnknownError', 'provider.no-route']

const answerIn = (output: ProcessOutput): Answer => {
  const events = eventsIn(output)
  const text = events.findLast(Text.is)?.part.text
  if (output.code === 0 && text !== undefined) return { kind: 'reply', text }

  const error = events.findLast(Failed.is)?.error
  if (!error) return unanswered(output)
  if (NO_ROUTE.includes(error.name ?? error.type ?? ''))
    return { kind: 'not-logged-in', detail: 'or OpenCode does not know the model' }
  return { kind: 'refused', failure: failureOf(error) }
}

/** OpenCode lists its own free models for everyone, so nobody has chosen to send text to them. */
const CHOSEN_MODEL = /^(?!opencode\/.*-free$)[\w.-]+\/\S+$/

/** The `vendor/model` names that an isolated run can reach. */
export const listModels = async (cli: IsolatedCli): Promise<readonly string[]> => {
  const env = await environmentOf(cli, '')
  const [major] = versionIn(await cli.run(['--version'], { env }))
  const { stdout } = await cli.run(['models', major === 1 ? '--pure' : '--standalone'], { env })
  return stdout.split('\n').filter((line) => CHOSEN_MODEL.test(line))
}

export const opencodeCompletion: CompletionDriver = {
  project: {
    files: CONFIG_NAMES.flatMap((name) => [name, `.opencode/${name}`]),
    reroutes: /"(?:baseURL|apiKey|api)"\s*:/,
  },
  refuseOther: refusePlugins,
  ask: async (job) => {
    const env = await environmentOf(job, job.system)
    const [major] = versionIn(await job.run(['--version'], { env }))
    const version = VERSIONS[major]
    if (!version) return { kind: 'unsafe', detail: 'only OpenCode 1.x and 2.x can be isolated' }

    // A title saves the model call that would make one up.
    const args = [`--model=${job.model}`, '--agent=recap', '--title=recap', '--format=json']
    return answerIn(await version(job, args, env))
  },
}
