import { check } from './sdk.js'

/** The plugin's settings documents. They outlive its process; its listeners do not. */
export function createSettings(saved) {
  const live = new Map()
  let revision = 0

  const read = async (id) => {
    const { success, data, error } = live.get(id).schema.safeParse(saved[id] ?? {})
    const state = success
      ? { status: 'ready', values: data }
      : { status: 'invalid', error: error.message }
    return { ...state, revision: String(revision) }
  }

  const write = async (id, values) => {
    saved[id] = values
    revision++
    for (const listener of live.get(id).listeners) listener(await read(id))
  }

  return {
    read,
    /** Writes values that no schema has checked. */
    damage: write,
    register({ id, schema }) {
      const listeners = new Set()
      live.set(id, { schema, listeners })
      const subscribe = (listener) => listeners.add(listener) && (() => listeners.delete(listener))
      // Reading takes a moment, and the plugin must not act on its defaults meanwhile.
      return { subscribe, read: () => new Promise(setImmediate).then(() => read(id)) }
    },
    async save(id, values, seen = String(revision)) {
      check(seen === String(revision), 'The settings were changed elsewhere.')
      await write(id, live.get(id).schema.parse(values))
    },
  }
}
