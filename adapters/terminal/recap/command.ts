import { recapLine } from '../../../core/public.ts'
import { recapSettingProblem } from '../../../ports/host.ts'
import type { Conversation, RecapModel, RecapSettings, RecapView } from '../../../core/public.ts'
import { createRecapper, type Recapper } from '../../../ports/public.ts'
import {
  CLI_MODELS,
  cliCompletion,
  opencodeModels,
  reachesOwnEndpoint,
} from '../../agent-cli/index.ts'
import { parse, UsageError, type Run, type Terminal } from '../command.ts'
import { withInput, type Input } from '../input.ts'
import { conversationIn } from '../present.ts'
import { settingsOn } from '../settings.ts'
import { interruptibly } from '../signals.ts'
import { say } from '../wording.ts'

export const help = `Says in about 40 words where an agent's session stands.

Usage: turnkeeper recap [FILE | SESSION_ID | -] [OPTIONS]

With nothing named or piped in, it reads this folder's latest session.
A small model of the session's own provider writes the recap, under your login.
If it cannot, a local recap is built with no model.

Options:
  --with WRITER  claude, codex or opencode: send the text through that CLI
                 local: send nothing
  --model NAME   The model, as its CLI names it (default: a small one)
  --json         Print the recap as JSON, and nothing else

Exits 1 if the input cannot be read or a writer that you named fails, 2 on misuse.`

const OPTIONS = {
  with: { type: 'string' },
  model: { type: 'string' },
  json: { type: 'boolean' },
} as const

const WRITERS = ['claude', 'codex', 'opencode', 'local']

/** Who is to write the recap. */
interface Choice {
  readonly with?: string | undefined
  readonly model?: string
}

interface Session {
  readonly conversation: Conversation
  /** Its CLI is known to lead elsewhere now, or it does not say where it led. */
  readonly rerouted: boolean
}

const check = ({ with: writer = 'claude', model }: Choice): void => {
  if (!WRITERS.includes(writer))
    throw new UsageError(`--with takes claude, codex, opencode or local, not '${writer}'`)
  if (model === undefined) return
  if (writer === 'local') throw new UsageError('--with local uses no model, so drop --model')
  if (recapSettingProblem('model', `${writer}/${model}`))
    throw new UsageError(`--model takes a model's name, not '${model}'`)
}

/** OpenCode reaches many vendors, and names its models `vendor/model`. */
const vendorOf = (model: string | undefined): string | undefined => model?.split('/')[0]

/** Once the user has said who may read a session, its own endpoint does not matter. */
const isRerouted = async (
  { provider, model }: Conversation,
  { lines }: Input,
  choice: Choice,
  { env }: Terminal,
): Promise<boolean> => {
  if (choice.with !== undefined) return false
  if (provider !== 'opencode') return !(await reachesOwnEndpoint(lines, env))
  return model === undefined || vendorOf(choice.model ?? model) !== vendorOf(model)
}

const recapperFor = (
  session: Session,
  choice: Choice,
  settings: RecapSettings,
  { clock, env }: Terminal,
): Recapper => {
  const { conversation, rerouted } = session
  const writer = [choice.with ?? conversation.provider, choice.model].filter(Boolean).join('/')
  const complete = cliCompletion({ env })
  // Until the user names a CLI, it is allowed only as the session's own.
  const cwd = choice.with ? undefined : conversation.cwd
  const allowed = ({ model }: RecapModel) =>
    choice.with !== undefined || vendorOf(model) === vendorOf(conversation.model)
  return createRecapper({
    clock,
    complete: (request) => complete({ ...request, cwd }),
    host: {
      settings: () => ({ ...settings, model: rerouted ? 'local' : writer }),
      conversation: () => Promise.resolve(conversation),
      models: async () => ({
        models:
          writer === 'opencode' ? (await opencodeModels({ env })).filter(allowed) : CLI_MODELS,
      }),
    },
  })
}

/** Why no model wrote the recap. Core's remedies speak of settings, which here are options. */
const excuse = ({ history, notes }: RecapView, session: Session): string => {
  const { provider } = session.conversation
  const [setback] = history[0]?.setbacks ?? []
  if (provider === 'pi' && session.rerouted)
    return "only pi can reach this session's provider; use /recap in pi, or --with to choose a CLI"
  if (session.rerouted || setback?.kind === 'other-endpoint') {
    const why = setback?.detail ?? 'the transcript names another provider, or none'
    return `${provider} may not reach this session's endpoint (${why}); --with ${provider} allows it`
  }
  if (setback) return notes.join(' ')
  if (session.conversation.items.length === 0) return 'the session holds no message to recap'
  return 'no small model was found; pass --model, for OpenCode as `opencode models` lists it'
}

export const run: Run = async (args, terminal) => {
  const { values, positionals } = parse(args, OPTIONS)
  check(values)
  const { recap: settings, resume } = settingsOn(terminal)
  const optionsDecide =
    values.with ?? values.model ?? /^(same-as-agent|metadata)$/.test(settings.model)
  const choice = optionsDecide ? values : { with: settings.model }
  const extent = { exchanges: settings.exchanges, templates: resume.templates }
  const session = await withInput(positionals, terminal, async (input) => {
    const conversation = await conversationIn(input, terminal, extent)
    return { conversation, rerouted: await isRerouted(conversation, input, choice, terminal) }
  })
  const recapper = recapperFor(session, choice, settings, terminal)

  return interruptibly(async (interrupt) => {
    interrupt.addEventListener('abort', () => void recapper.stop())
    const view = await recapper.generate('session')
    const [written] = view.history
    if (view.status.kind === 'failed') throw new Error(view.status.problem)
    if (!written) return 1

    if (!written.writer && choice.with !== 'local') {
      if (values.with ?? values.model) throw new Error(excuse(view, session))
      say(terminal, excuse(view, session))
    }
    terminal.print(values.json ? JSON.stringify(written) : recapLine(written))
    return 0
  })
}
