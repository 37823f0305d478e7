import { existsSync } from 'node:fs'
import type { AgentRequest } from '../../../core/public.ts'
import { plainLine } from '../../../ports/host.ts'
import { askOwner } from '../../../ports/public.ts'
import type { Terminal } from '../command.ts'
import { sharedOn, type Agent } from './agents.ts'

/** An agent, as a message names it. */
export const nameOf = ({ host, cwd }: Agent): string => plainLine(`${host} in ${cwd}`)

/** What an agent has lost, without which it cannot be opened. Paseo keeps its own sessions. */
export const lossOf = ({ cwd, host, stored }: Agent): string | undefined => {
  if (!existsSync(cwd)) return 'its folder is gone'
  return stored || host === 'paseo' ? undefined : 'its session was not found'
}

/** Has the process that holds an agent act, and reports its answer. Rejects if it did not. */
export const ask = async (
  agent: Agent,
  action: AgentRequest['action'],
  terminal: Terminal,
): Promise<number> => {
  const ports = { clock: terminal.clock, shared: sharedOn(terminal) }
  const { failed, text } = await askOwner(ports, agent, action)
  const report = `${nameOf(agent)}: ${plainLine(text)}`
  if (failed) throw new Error(report)
  terminal.print(report)
  return 0
}
