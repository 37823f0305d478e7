// The `paseo` command: the only way to reach an agent before Paseo has lent us its API.
import { readdir, readFile } from 'node:fs/promises'
import path from 'node:path'
import { captureProcess } from '../../../node/index.ts'
import { agentIn, type Agent } from './agent.ts'
import { STARTING_MS } from './calls.ts'
import { fields, text, type Fields } from './fields.ts'

/** These would make the command act as an agent, or as a part of the process that started us. */
const INHERITED = /^(PASEO_AGENT_ID|ELECTRON_RUN_AS_NODE|CLAUDECODE|CLAUDE_(CODE|AGENT_SDK)_.*)$/

const paseo = async (...args: readonly string[]): Promise<string> => {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !INHERITED.test(name)),
  )
  const options = { env, signal: AbortSignal.timeout(STARTING_MS) }
  const output = await captureProcess(env.PASEO_CLI || 'paseo', args, options).catch(() => null)
  if (output?.code === 0) return output.stdout
  throw new Error(text(output?.stderr) ?? 'the paseo command could not be run')
}

/** Paseo's record of an agent, which has what the command does not say. */
export const readRecord = async (home: string, id: string): Promise<Fields> => {
  const folder = path.join(home, 'agents')
  const files = await readdir(folder, { recursive: true })
  const file = files.find((name) => path.basename(name) === `${id}.json`)
  if (!file) throw new Error('Paseo’s record of the agent was not found')
  return fields(JSON.parse(await readFile(path.join(folder, file), 'utf8')))
}

/** As much of a snapshot as the command gives. */
export const inspectByCli = async (home: string, id: string): Promise<Agent | null> => {
  const shown = fields(JSON.parse(await paseo('inspect', id, '--json')))
  return agentIn({
    id,
    status: shown.Status,
    archivedAt: shown.Archived,
    pendingPermissions: shown.PendingPermissions,
    lastUserMessageAt: (await readRecord(home, id)).lastUserMessageAt,
  })
}

/** The command takes no message id, so Paseo would deliver a repeat. */
export const sendByCli = (id: string, prompt: string): Promise<unknown> =>
  paseo('send', id, `--prompt=${prompt}`, '--no-wait')
