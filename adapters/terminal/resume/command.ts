import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { interactiveCommand } from '../../agent-cli/index.ts'
import { exitCodeFor, isWindows, spawnCommand } from '../../node/index.ts'
import { parse } from '../arguments.ts'
import { UsageError, type Command, type Terminal } from '../command.ts'
import { shellLine } from '../run/display.ts'
import { resumeDue, resumeJob } from '../run/stranded.ts'
import { agentIn, type Agent } from '../status/agents.ts'
import { ask, nameOf } from '../status/ask.ts'

const HELP = `Continues a stopped agent now.

Usage: turnkeeper resume ID
       turnkeeper resume --due

ID is any unique start of an id in \`turnkeeper status\`. The process that has the
agent open is asked to go on. With none, a job of \`turnkeeper run\` continues
here, and any other session opens in this terminal.

Options:
  --due  Continue each stranded job whose time has come; meant for cron

Exits 1 if nothing was resumed, 2 on misuse, or else as the job or the CLI did.`

/** Hands this terminal to the session's own CLI, in the session's folder. */
const reopen = (agent: Agent, { env, stdin, stream }: Terminal): number => {
  const { cwd, stored } = agent
  if (agent.host === 'paseo') throw new Error(`${nameOf(agent)} goes on once Paseo runs again`)
  if (!stored) throw new Error(`the session of ${nameOf(agent)} was not found; open it there`)
  if (!existsSync(cwd)) throw new Error(`the session's folder, ${cwd}, is gone`)
  const [program, ...args] = interactiveCommand(stored)
  if (!stdin().isTTY || !stream('stdout').isTTY)
    throw new Error(
      `this session needs a terminal; in one, run: ${shellLine(['cd', cwd])}${isWindows ? ';' : ' &&'} ${shellLine([program, ...args])}`,
    )

  // Ctrl+C is the CLI's to answer. Unlike a headless one, it must stay in the terminal's group.
  process.on('SIGINT', () => undefined)
  const command = spawnCommand(program, args, { cwd, env })
  const { error, signal, status } = spawnSync(command.file, command.args, {
    ...command.options,
    cwd,
    env: { ...env, PWD: cwd },
    stdio: 'inherit',
  })
  if (error) throw new Error(`${program} could not be started: ${error.message}`)
  return signal ? exitCodeFor(signal) : (status ?? 1)
}

/** `turnkeeper resume`. */
export const resume: Command = {
  help: HELP,
  run: async (args, terminal) => {
    const { values, positionals } = parse(args, { due: { type: 'boolean' } })
    if (values.due && positionals.length > 0) throw new UsageError('--due takes no id')
    if (values.due) return resumeDue(terminal)

    const agent = await agentIn(positionals, terminal)
    const { state, owner } = agent
    if (state === 'running') throw new Error(`${nameOf(agent)} is already running`)
    if (owner !== null && (state === 'waiting' || state === 'stopped'))
      return ask(agent, 'continue', terminal)
    if (owner !== null || agent.isOpen?.())
      throw new Error(`${nameOf(agent)} is open in another process; write to it there`)
    return (await resumeJob(agent.id, terminal)) ?? reopen(agent, terminal)
  },
}
