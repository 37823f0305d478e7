// The `paseo` handle and the `paseo` command, over the daemon's agents.
import { mkdirSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { check, ID, overTheWire } from './sdk.js'

const isLoaded = ({ snapshot }) => snapshot.status !== 'closed'

/** The workspace named `background` is a background one. */
const isHidden = ({ background, workspaceId }) => background || workspaceId === 'background'

function page(entries, { direction, limit, wholeTurns }) {
  check(direction === 'tail', 'Only the tail is supported here')
  let start = limit === 0 ? 0 : Math.max(0, entries.length - limit)
  while (wholeTurns && start > 0 && entries[start].item.type !== 'user_message') start--
  return { entries: entries.slice(start), hasOlder: start > 0, error: null }
}

export function createApi(daemon, observers) {
  const { agents, calls, faults } = daemon
  const find = (id) => agents.all.get(id) ?? check(false, `Agent not found: ${id}`)

  /** Counts a call, and lets a test's fault wrap it. */
  const call =
    (name, run) =>
    async (...args) => {
      calls[name] = (calls[name] ?? 0) + 1
      const proceed = () => run(...overTheWire(args))
      return overTheWire(await (faults[name] ? faults[name](proceed) : proceed()))
    }

  const ref = (id) => ({
    refresh: call('refresh', () => ({ agent: find(id).snapshot })),
    send: call('send', (text, options) => {
      check(options.activeTurnBehavior !== 'queue' || daemon.canQueue, 'Update the host')
      find(id).send(text, { ...options, route: 'api' })
    }),
    timeline: {
      refetch: call('refetch', (options) => {
        find(id).open()
        return page(find(id).rows, options)
      }),
      append: call('append', (row) => {
        check(isLoaded(find(id)), 'The agent is not loaded')
        check(row.type === 'plugin' && row.id && ID.test(row.kind) && row.version > 0, 'Bad row')
        check(JSON.stringify(row.data).length <= 65_536, 'The row is too large')
        find(id).write(row)
      }),
    },
  })

  const list = call('list', ({ filter = {}, page: { limit, cursor = '0' } }) => {
    check(limit <= 200, 'The page is too large')
    const labels = Object.entries(filter.labels ?? {})
    const fitting = [...agents.all.values()]
      .map(({ snapshot }) => ({ agent: snapshot }))
      .filter(({ agent }) => filter.includeArchived || !agent.archivedAt)
      .filter(({ agent }) => filter.includeBackground || !isHidden(agent))
      .filter(({ agent }) => filter.statuses?.includes(agent.status) ?? true)
      .filter(({ agent }) => labels.every(([name, value]) => agent.labels[name] === value))
    const end = Number(cursor) + limit
    const pageInfo = { hasMore: end < fitting.length, nextCursor: String(end) }
    return { entries: fitting.slice(Number(cursor), end), pageInfo }
  })

  const subscribed = async (options) => {
    check(!options.subscribe.subscriptionId, 'The daemon chooses the subscription id')
    const first = await list(options)
    let own
    const subscribe = (observer) => {
      observers.add((own = observer))
      observer.snapshot(first)
    }
    return { ...first, subscription: { subscribe, release: async () => observers.delete(own) } }
  }

  const created = (workspaceId) =>
    call('create', ({ config, prompt, title, labels, idempotencyKey }) => {
      const [, provider, model] = /^([^/]+)\/(.+)$/.exec(config.provider)
      const entry = daemon.providers.find((each) => each.provider === provider)
      check(
        entry.models.some(({ id }) => id === model),
        'Unknown model',
      )
      check(!config.modeId || entry.modes.some(({ id }) => id === config.modeId), 'Unknown mode')
      check(!daemon.created.some(({ key }) => key === idempotencyKey), 'agent_request_key_conflict')
      const { modeId: currentModeId, thinkingOptionId } = config
      const agent = agents.add({
        workspaceId,
        provider,
        model,
        title,
        labels,
        currentModeId,
        thinkingOptionId,
      })
      daemon.created.push({ agent, key: idempotencyKey, prompt })
      agent.hear(prompt)
      return { id: agent.id }
    })

  /** The daemon reports a failure of its own. One with `inTransit` set never reached it, or us. */
  const create = (workspaceId) => (options) =>
    created(workspaceId)(options).catch((error) => {
      if (!error.inTransit)
        options.onEvent?.({ phase: 'failed', outcomeUnknown: error.outcomeUnknown === true })
      throw error
    })

  const providers = () => ({ entries: daemon.providers })
  return {
    agents: { ref, list: (options) => (options.subscribe ? subscribed(options) : list(options)) },
    workspaces: { ref: (id) => ({ agents: { create: create(id) } }) },
    providers: {
      waitForReady: call('waitForReady', providers),
      snapshot: call('snapshot', providers),
      listUsage: call('listUsage', () => ({ providers: daemon.usage })),
    },
    config: { get: call('config', () => ({ config: daemon.config })) },
  }
}

/** Runs the `paseo` command, and returns what it prints. */
export function runCommand(daemon, [command, id, ...flags], env) {
  check(!env.PASEO_AGENT_ID && !env.ELECTRON_RUN_AS_NODE, 'The environment was not cleaned')
  const agent = daemon.agents.all.get(id) ?? check(false, `Agent not found: ${id}`)
  const { status, archivedAt, pendingPermissions } = agent.snapshot
  if (command === 'inspect' && flags.join() === '--json')
    return JSON.stringify({
      Id: id,
      Status: status,
      Archived: archivedAt !== null,
      PendingPermissions: pendingPermissions,
    })
  const [prompt, wait] = flags
  check(command === 'send' && prompt.startsWith('--prompt=') && wait === '--no-wait', 'Bad usage')
  agent.send(prompt.slice('--prompt='.length), { route: 'cli' })
  return ''
}

/** Writes the record that the daemon keeps of each agent. */
export function writeRecords({ home, agents }) {
  const folder = path.join(home, 'agents', 'shop')
  mkdirSync(folder, { recursive: true })
  for (const { id, snapshot } of agents.all.values())
    writeFileSync(path.join(folder, `${id}.json`), JSON.stringify(snapshot))
}
