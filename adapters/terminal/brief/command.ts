import { existsSync } from 'node:fs'
import path from 'node:path'
import { handoverBrief } from '../../../core/public.ts'
import { localRecap } from '../../../ports/host.ts'
import { parse, type Run, type Terminal } from '../command.ts'
import { withInput } from '../input.ts'
import { conversationIn } from '../present.ts'
import { settingsOn } from '../settings.ts'
import { catCommand } from '../shell.ts'
import { agentNamed } from '../status/agents.ts'

export const help = `Prints what another agent needs to take over a session. It calls no model.

Usage: turnkeeper brief [FILE | ID | -]

With nothing named or piped in, it reads this folder's latest session. To hand
the work to Codex:

  turnkeeper brief | codex exec -`

/** More than a brief has room for. The first request is read from the session's start. */
const EXCHANGES = 100

/** A host may list an agent under an id of its own. */
const sessionNamed = async (name: string, terminal: Terminal): Promise<string> =>
  name === '-' || existsSync(name) ? name : ((await agentNamed(name, terminal))?.stored?.id ?? name)

export const run: Run = async (args, terminal) => {
  const { positionals } = parse(args, {})
  const extent = { exchanges: EXCHANGES, templates: settingsOn(terminal).resume.templates }
  const sources = await Promise.all(positionals.map((name) => sessionNamed(name, terminal)))
  const text = await withInput(sources, terminal, async (input) => {
    const conversation = await conversationIn(input, terminal, extent)
    return handoverBrief({
      ...conversation,
      isFinished: conversation.ending?.kind === 'finished',
      recap: localRecap(conversation, terminal.clock.now(), terminal.clock.zone()),
      commands: input.file ? [catCommand(path.resolve(input.file))] : [],
    })
  })
  terminal.print(text)
  return 0
}
