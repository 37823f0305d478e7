import { existsSync } from 'node:fs'
import path from 'node:path'
import { defaultRecapSettings, handoverBrief, type Conversation } from '../../../core/public.ts'
import { createRecapper } from '../../../ports/public.ts'
import { parse } from '../arguments.ts'
import type { Command, Terminal } from '../command.ts'
import { withInput } from '../input.ts'
import { conversationIn } from '../present.ts'
import { settingsOn } from '../settings.ts'
import { catCommand } from '../shell.ts'
import { agentNamed } from '../status/agents.ts'

const HELP = `Prints what another agent needs to take over a session. It calls no model.

Usage: turnkeeper brief [FILE | ID | -]

With nothing named or piped in, it reads this folder's latest session. To hand
the work to Codex:

  turnkeeper brief | codex exec -`

/** More than a brief has room for. The first request is read from the session's start. */
const EXCHANGES = 100

const localRecapOf = async (conversation: Conversation, { clock }: Terminal) => {
  const recapper = createRecapper({
    clock,
    complete: () => Promise.resolve({ kind: 'cancelled' }),
    host: {
      settings: () => ({ ...defaultRecapSettings, model: 'local' }),
      conversation: () => Promise.resolve(conversation),
      models: () => Promise.resolve({ models: [] }),
    },
  })
  return (await recapper.generate('session')).history[0]
}

/** A host may list an agent under an id of its own. */
const sessionNamed = async (name: string, terminal: Terminal): Promise<string> =>
  name === '-' || existsSync(name) ? name : ((await agentNamed(name, terminal))?.stored?.id ?? name)

/** `turnkeeper brief`. */
export const brief: Command = {
  help: HELP,
  run: async (args, terminal) => {
    const { positionals } = parse(args, {})
    const { templates } = settingsOn(terminal).resume
    const sources = await Promise.all(positionals.map((name) => sessionNamed(name, terminal)))
    const text = await withInput(sources, terminal, async (input) => {
      const conversation = await conversationIn(input, terminal, {
        exchanges: EXCHANGES,
        templates,
      })
      return handoverBrief({
        ...conversation,
        isFinished: conversation.ending?.kind === 'finished',
        recap: await localRecapOf(conversation, terminal),
        commands: input.file ? [catCommand(path.resolve(input.file))] : [],
      })
    })
    terminal.print(text)
    return 0
  },
}
