import * as t from 'io-ts'
import { usageInCodex } from '../../../core/public.ts'
import { firstOf, maybe, tagged, textsOf, when, type Translate } from '../transcripts/decode.ts'
import { failed, noted, said, stands, type Entry } from '../transcripts/entry.ts'
import { toolItem } from './transcript-tools.ts'

const TokenCount = tagged('token_count', { rate_limits: t.UnknownRecord })

const TaskComplete = tagged('task_complete', {
  error: maybe(t.type({ message: t.string, codex_error_info: t.unknown })),
})

const Settings = tagged('thread_settings_applied', {
  thread_settings: t.type({ model: maybe(t.string), model_provider_id: maybe(t.string) }),
})

const Context = t.type({ model: maybe(t.string), cwd: maybe(t.string) })

const Meta = t.type({
  model_provider: maybe(t.string),
  cwd: maybe(t.string),
  runtime_workspace_roots: maybe(t.array(t.string)),
})

const Reply = tagged('message', {
  role: t.literal('assistant'),
  content: t.unknown,
  phase: maybe(t.string),
})

/** The editor extension puts open files and the selection before this heading. */
const EDITOR_CONTEXT = /^# (Context from my IDE|Files mentioned)[^]*?\n## My request for Codex:/

const prompt = (content: unknown): readonly Entry[] => [
  ...said('user', textsOf(content).join('\n').trim().replace(EDITOR_CONTEXT, '')),
  stands('open'),
]

const fromTokenCount = ({ rate_limits }: t.TypeOf<typeof TokenCount>): readonly Entry[] => {
  const usage = usageInCodex(rate_limits)
  const { primary, secondary } = rate_limits
  return usage
    ? [{ kind: 'usage', ...usage, payload: { rate_limits: { primary, secondary } } }]
    : []
}

/** Prompts come from events, because the model's copy of them is mixed with injected context. */
const event = firstOf(
  when(tagged('user_message', { message: t.string }), ({ message }) => prompt(message)),
  when(
    tagged('item_completed', { item: tagged('UserMessage', { content: t.unknown }) }),
    ({ item }) => prompt(item.content),
  ),
  when(tagged('task_started', {}), () => [stands('open')]),
  when(tagged('turn_aborted', {}), () => [stands('cancelled')]),
  when(TaskComplete, ({ error }) =>
    error
      ? failed(error.message, { codex_error_info: error.codex_error_info })
      : [stands('completed')],
  ),
  when(TokenCount, fromTokenCount),
  when(Settings, ({ thread_settings: settings }) => [
    ...noted('model', settings.model),
    ...noted('provider', settings.model_provider_id),
  ]),
  when(tagged('thread_name_updated', { thread_name: t.string }), ({ thread_name }) =>
    noted('name', thread_name),
  ),
)

const responseItem = firstOf(
  // Early versions record neither a reply's phase nor the end of its turn.
  when(Reply, ({ content, phase }) => [
    ...said('assistant', textsOf(content).join('\n')),
    stands(phase ? 'open' : 'unknown'),
  ]),
  when(tagged('reasoning', {}), () => [{ kind: 'thought' }]),
  toolItem,
)

const PAYLOADS = new Map<string, Translate>([
  ['event_msg', event],
  ['response_item', responseItem],
  ['compacted', () => [{ kind: 'compaction' }]],
  [
    'turn_context',
    when(Context, ({ model, cwd }) => [...noted('model', model), ...noted('cwd', cwd)]),
  ],
  [
    'session_meta',
    when(Meta, ({ model_provider, runtime_workspace_roots: roots, cwd = roots?.[0] }) => [
      ...noted('provider', model_provider),
      ...noted('cwd', cwd),
    ]),
  ],
])

/** Translates a record of Codex's rollout. */
export const codexRollout = when(
  t.type({ type: t.string, payload: t.UnknownRecord }),
  ({ type, payload }) => {
    const translate = PAYLOADS.get(type)
    return translate && (translate(payload) ?? [])
  },
)
