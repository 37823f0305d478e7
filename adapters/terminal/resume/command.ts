import { spawnSync } from 'node:child_process'
import { interactiveCommand } from '../../agent-cli/index.ts'
import { exitCodeFor, spawnCommand } from '../../node/index.ts'
import { parse, UsageError, type Run, type Terminal } from '../command.ts'
import { resumeDue, resumeJob } from '../run/stranded.ts'
import { commandIn } from '../shell.ts'
import { agentIn, type Agent } from '../status/agents.ts'
import { ask, lossOf, nameOf } from '../status/ask.ts'

export const help = `Continues a stopped agent now.

Usage: turnkeeper resume ID
       turnkeeper resume --due

ID is any unique start of an id in \`turnkeeper status\`. The process that has the
agent open is asked to go on. With none, a job of \`turnkeeper run\` continues
here, and any other session opens in this terminal.

Options:
  --due  Continue each job of \`turnkeeper run\` that lost its process, if its wait
         is over. Meant for cron

Exits 1 if nothing was resumed, 2 on misuse, or else as the job or the CLI did.`

/** Hands this terminal to the session's own CLI, in the session's folder. */
const reopen = (agent: Agent, { env, stdin, stream }: Terminal): number => {
  const { cwd, stored } = agent
  const loss = lossOf(agent)
  const remedy = agent.state === 'stranded' ? `; turnkeeper cancel ${agent.id} drops its wait` : ''
  if (loss) throw new Error(`${nameOf(agent)} cannot be resumed: ${loss}${remedy}`)
  if (!stored || agent.host === 'paseo')
    throw new Error(`${nameOf(agent)} can go on only in Paseo; start that`)
  const [program, ...args] = interactiveCommand(stored)
  if (!stdin().isTTY || !stream('stdout').isTTY)
    throw new Error(
      `this session needs a terminal; in one, run: ${commandIn(cwd, [program, ...args])}`,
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

export const run: Run = async (args, terminal) => {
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
}
