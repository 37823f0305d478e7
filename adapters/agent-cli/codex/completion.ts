import { writeFile } from 'node:fs/promises'
import path from 'node:path'
import * as t from 'io-ts'
import { jsonIn } from '../../../ports/host.ts'
import { eventsIn, unanswered, versionIn } from '../completion/isolated.ts'
import { CompletionError, type Job, type CompletionDriver } from '../completion/driver.ts'
import { codexReaches, codexRoute } from './settings.ts'

/** Older versions ignore settings that they do not know, and so keep tools without saying so. */
const OLDEST_MINOR = 177

const FLAGS = [
  '--json',
  '--ephemeral',
  '--skip-git-repo-check',
  '--ignore-user-config',
  '--sandbox=read-only',
]

const FEATURES_OFF = [
  'apps',
  'goals',
  'hooks',
  'image_generation',
  'plugins',
  'shell_snapshot',
  'shell_tool',
  'sleep_tool',
  'tool_suggest',
  'unbounded_connection_retries',
  'view_image',
]

const SETTINGS = {
  ...Object.fromEntries(FEATURES_OFF.map((feature) => [`features.${feature}`, false])),
  'agents.enabled': false,
  'analytics.enabled': false,
  'skills.include_instructions': false,
  'tools.experimental_request_user_input.enabled': false,
  approval_policy: 'never',
  include_collaboration_mode_instructions: false,
  include_environment_context: false,
  include_permissions_instructions: false,
  model_reasoning_effort: 'low',
  project_doc_max_bytes: 0,
  web_search: 'disabled',
}

/** No setting removes the tools that come with a model's entry in the catalogue. */
const PLAIN_MODEL = {
  apply_patch_tool_type: null,
  experimental_supported_tools: [],
  multi_agent_version: null,
  supports_search_tool: false,
  tool_mode: null,
  // The bundled default is the priority tier, which uses up a plan faster.
  default_service_tier: null,
}

const Catalogue = t.type({ models: t.array(t.type({ slug: t.string })) })

const Message = t.type({
  type: t.literal('item.completed'),
  item: t.type({ type: t.literal('agent_message'), text: t.string }),
})

// Events of type `error` include retries that later succeed.
const Failed = t.type({ type: t.literal('turn.failed'), error: t.type({ message: t.string }) })

/** A catalogue of one model. One that Codex does not know borrows an entry, on the plain API. */
const catalogueFor = async ({ model, run }: Job): Promise<string> => {
  const bundled = jsonIn((await run(['debug', 'models', '--bundled'])).stdout)
  const models = Catalogue.is(bundled) ? bundled.models : []
  if (!models[0])
    throw new CompletionError('unsafe', 'this version does not list its models’ tools')
  const borrowed = {
    ...models[0],
    slug: model,
    use_responses_lite: false,
    support_verbosity: false,
  }
  const entry = models.find(({ slug }) => slug === model) ?? borrowed
  return JSON.stringify({ models: [{ ...entry, ...PLAIN_MODEL }] })
}

/** JSON's strings, numbers, booleans and arrays of them are TOML too. */
const toml = (value: unknown): string => {
  if (!t.UnknownRecord.is(value)) return JSON.stringify(value)
  const pairs = Object.entries(value).map(([key, inner]) => `${toml(key)}=${toml(inner)}`)
  return `{${pairs.join(',')}}`
}

export const codexCompletion: CompletionDriver = {
  smallModel: 'gpt-6-luna',
  reaches: codexReaches,
  project: { files: ['.codex/config.toml'], reroutes: /model_provider|base_url/ },
  ask: async (job) => {
    const { model, system, prompt, folder, run } = job
    const [major, minor] = versionIn(await run(['--version']))
    if (major === 0 && minor < OLDEST_MINOR)
      return { kind: 'unsafe', detail: `it needs Codex 0.${OLDEST_MINOR} or later` }

    const route = await codexRoute(job)
    const files = {
      model_instructions_file: path.join(folder, 'instructions.md'),
      model_catalog_json: path.join(folder, 'catalogue.json'),
    }
    await writeFile(files.model_instructions_file, system)
    await writeFile(files.model_catalog_json, await catalogueFor(job))

    const settings = Object.entries({ ...route.settings, ...SETTINGS, ...files })
    const overrides = settings.flatMap(([key, value]) => ['-c', `${key}=${toml(value)}`])
    const args = ['exec', ...FLAGS, `--model=${model}`, ...overrides, '-']
    const output = await run(args, { env: route.env, input: prompt })

    const events = eventsIn(output)
    const failed = events.findLast(Failed.is)
    if (failed) return { kind: 'refused', failure: { text: failed.error.message } }
    const message = events.findLast(Message.is)
    return message ? { kind: 'reply', text: message.item.text } : unanswered(output)
  },
}
