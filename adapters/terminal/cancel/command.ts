import { dismissAgent } from '../../../ports/public.ts'
import { parse, type Run } from '../command.ts'
import { cancelJob } from '../run/stranded.ts'
import { agentIn, sharedOn } from '../status/agents.ts'
import { ask, lossOf, nameOf } from '../status/ask.ts'

export const help = `Drops an agent's wait, so that nothing resumes it unasked.

Usage: turnkeeper cancel ID

ID is any unique start of an id in \`turnkeeper status\`. A turn that is running
is not stopped.

Exits 0 once the wait is gone, 1 if there was none or it remains, 2 on misuse.`

export const run: Run = async (args, terminal) => {
  const agent = await agentIn(parse(args, {}).positionals, terminal)
  const { id, state, owner } = agent
  const name = nameOf(agent)
  if (state === 'waiting' && owner !== null) return ask(agent, 'cancel', terminal)
  if (state === 'waiting') throw new Error(`${name} is waiting by itself; press Escape there`)
  // Its host may have been unable to write to the shared folder.
  if (state === 'stopped' && owner === null && agent.isOpen?.())
    throw new Error(
      `${name} has no wait that is listed here; if its window shows one, cancel it there`,
    )
  if (state !== 'stranded') throw new Error(`${name} has no wait to cancel`)
  if (await cancelJob(id, terminal)) {
    terminal.print(`${name}: wait cancelled`)
    return 0
  }

  // Any other wait is kept with its session, where only its host may change it.
  const loss = lossOf(agent)
  if (!loss)
    throw new Error(`${name} is closed, and will not resume until you open it; cancel it there`)
  const problem = await dismissAgent(sharedOn(terminal), agent)
  if (problem !== null) throw new Error(`${name} is still listed as stranded: ${problem}`)
  terminal.print(`${name}: no longer stranded, as ${loss}. If that turns up, cancel it there too`)
  return 0
}
