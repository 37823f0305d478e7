// The daemon's agents. Each test plays the provider, by saying how a turn ends.
import { randomUUID } from 'node:crypto'
import { check } from './sdk.js'

export function createAgents({ clock, cwd, emit, announce }) {
  const all = new Map()
  const iso = () => new Date(clock.now()).toISOString()

  function add(fields = {}) {
    const snapshot = {
      ...{ id: randomUUID(), workspaceId: 'shop', cwd, title: 'Fix the checkout' },
      ...{
        provider: 'claude',
        model: 'opus',
        currentModeId: 'acceptEdits',
        thinkingOptionId: 'high',
      },
      ...{ status: 'idle', lastUserMessageAt: null, archivedAt: null },
      ...{ pendingPermissions: [], labels: {}, persistence: null, attentionReason: null },
      ...fields,
    }
    const { id } = snapshot
    const receipts = new Map()
    const hook = (name, more) => emit(name, { agent: { id }, turnId: 'turn-1', ...more })

    const change = (patch) => {
      Object.assign(snapshot, patch, { updatedAt: iso() })
      announce(snapshot)
    }

    const textsOf = (kind) =>
      agent.rows.flatMap(({ item }) => (item.kind === kind ? [item.data.text] : []))

    const agent = {
      id,
      snapshot,
      rows: [],
      /** What the plugin sent, and how. */
      received: [],
      /** What waits for the running turn to end. */
      queued: [],
      notices: () => textsOf('notice'),
      recaps: () => textsOf('recap'),
      write: (...items) => agent.rows.push(...items.map((item) => ({ item, timestamp: iso() }))),
      change,

      /** Opening a closed agent rebuilds its timeline from the provider's history. */
      open() {
        if (snapshot.status !== 'closed') return
        change({ status: 'initializing' })
        for (const row of agent.rows) row.timestamp = iso()
        change({ status: 'idle', lastError: undefined })
      },

      /** A message interrupts, unarchives and clears pending permissions. */
      hear(text, clientMessageId) {
        agent.open()
        if (snapshot.status === 'running') agent.interrupt()
        agent.write({ type: 'user_message', text, clientMessageId })
        agent.start({ lastUserMessageAt: iso(), archivedAt: null, pendingPermissions: [] })
      },
      start(patch) {
        change({ ...patch, status: 'running', lastError: undefined, attentionReason: null })
        hook('agent.turn.before')
      },
      send(text, { messageId, route, activeTurnBehavior }) {
        if (messageId && receipts.has(messageId))
          return check(receipts.get(messageId) === text, 'agent_request_key_conflict')
        receipts.set(messageId, text)
        agent.received.push({ text, messageId, route, at: clock.now() })
        if (activeTurnBehavior === 'queue' && snapshot.status === 'running') agent.queued.push(text)
        else agent.hear(text, messageId)
      },

      finish(...items) {
        agent.write(...items)
        change({ status: 'idle', attentionReason: 'finished' })
        hook('agent.turn.after', { outcome: { kind: 'completed' } })
      },
      fail(message) {
        agent.write({ type: 'assistant_message', text: `[System Error] ${message}` })
        change({ status: 'error', lastError: message, attentionReason: 'error' })
        hook('agent.turn.after', { outcome: { kind: 'failed', error: { message } } })
      },
      interrupt() {
        change({ status: 'idle', attentionReason: 'finished' })
        hook('agent.turn.after', { outcome: { kind: 'canceled', reason: 'Interrupted' } })
      },
      archive() {
        change({ status: 'closed', archivedAt: iso() })
        hook('agent.archive.after', { archivedAt: iso() })
      },

      /** What a shutdown leaves. It fires no hook, even in mid-turn. */
      close({ keepsError } = {}) {
        const survives = ({ item }) => item.type !== 'plugin' && !item.text?.startsWith('[System')
        agent.rows = agent.rows.filter(survives)
        for (const { item } of agent.rows) delete item.clientMessageId
        change({
          status: 'closed',
          pendingPermissions: [],
          ...(!keepsError && { lastError: undefined }),
        })
      },
    }
    all.set(id, agent)
    change({})
    return agent
  }

  return { all, add }
}
