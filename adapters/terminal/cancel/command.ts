import { parse } from '../arguments.ts'
import type { Command } from '../command.ts'
import { cancelJob } from '../run/stranded.ts'
import { agentIn } from '../status/agents.ts'
import { ask, nameOf } from '../status/ask.ts'

const HELP = `Drops an agent's wait, so that nothing resumes it unasked.

Usage: turnkeeper cancel ID

ID is any unique start of an id in \`turnkeeper status\`. A turn that is running
is not stopped.

Exits 0 once the wait is gone, 1 if there was none or it stands, 2 on misuse.`

/** `turnkeeper cancel`. */
export const cancel: Command = {
  help: HELP,
  run: async (args, terminal) => {
    const agent = await agentIn(parse(args, {}).positionals, terminal)
    const { id, state, owner } = agent
    const name = nameOf(agent)
    if (state === 'waiting' && owner !== null) return ask(agent, 'cancel', terminal)
    if (state === 'waiting') throw new Error(`${name} is waiting by itself; press Escape there`)
    if (state !== 'stranded') throw new Error(`${name} has no wait: it is listed as ${state}`)
    if (!(await cancelJob(id, terminal)))
      throw new Error(
        `${name} has no process, so nothing resumes it until it is opened again; cancel it there`,
      )
    terminal.print(`${name}: wait cancelled`)
    return 0
  },
}
