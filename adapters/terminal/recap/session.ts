import type { Conversation } from '../../../core/public.ts'
import { reachesOwnEndpoint } from '../../agent-cli/index.ts'
import type { Terminal } from '../command.ts'
import type { Input } from '../input.ts'
import { conversationIn, type Extent } from '../present.ts'

/** Who is to write the recap. */
export interface Choice {
  readonly with?: string | undefined
  readonly model?: string
}

/** What a recap needs of a transcript. */
export interface Session {
  readonly conversation: Conversation
  /** Its CLI is known to lead elsewhere now, or it does not say where it led. */
  readonly rerouted: boolean
}

/** OpenCode reaches many vendors, and names its models `vendor/model`. */
export const vendorOf = (model: string | undefined): string | undefined => model?.split('/')[0]

/** Once the user has said who may read a session, its own endpoint does not matter. */
export const sessionIn = async (
  input: Input,
  terminal: Terminal,
  choice: Choice,
  extent: Extent,
): Promise<Session> => {
  const conversation = await conversationIn(input, terminal, extent)
  if (choice.with !== undefined) return { conversation, rerouted: false }

  const { provider, model } = conversation
  const own =
    provider === 'opencode'
      ? model !== undefined && vendorOf(choice.model ?? model) === vendorOf(model)
      : await reachesOwnEndpoint(input.lines, terminal.env)
  return { conversation, rerouted: !own }
}
