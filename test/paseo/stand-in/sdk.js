// What Paseo gives both sides of a plugin. This file also runs in the browser.
import * as zod from 'zod'

export const overTheWire = (value) =>
  value === undefined ? value : JSON.parse(JSON.stringify(value))

export function check(holds, problem) {
  if (!holds) throw new Error(problem)
}

export const ID = /^[a-z][a-z0-9-]*$/

const contract = (kind) => (definition) => {
  check(/^[a-z][a-z0-9._-]*$/.test(definition.name), `Bad name ${definition.name}`)
  return { ...definition, kind }
}

const SHARED = {
  zod,
  '@getpaseo/plugin': {
    defineRpc: contract('rpc'),
    defineSubscription: contract('subscription'),
    defineSettings(definition) {
      check(/^[a-z][a-z0-9_-]*$/.test(definition.id), 'Bad settings id')
      check(definition.scope === 'host' && definition.version > 0, 'Bad settings')
      definition.schema.parse({})
      return definition
    },
  },
}

/** Evaluates a compiled side as a string, calls its entry, and returns the entry's cleanup. */
export function runEntry(code, { modules, globals, context }) {
  const module = { exports: {} }
  const require = (name) => SHARED[name] ?? modules(name) ?? check(false, `No module ${name}`)
  const scope = { ...globals, module, require }
  new Function(...Object.keys(scope), code)(...Object.values(scope))
  check(typeof module.exports.default === 'function', 'The entry must export a function')
  const cleanup = module.exports.default(context)
  check(typeof cleanup === 'function', 'The entry must return its cleanup')
  return cleanup
}

/** The globals that put a plugin on a test's clock. Its timers are kept in `timers`. */
export const timeOf = (clock, timers = new Set()) => ({
  Date: class extends Date {
    static now = clock.now
  },
  setTimeout(wake, ms) {
    const cancel = clock.after(ms, () => timers.delete(cancel) && wake())
    timers.add(cancel)
    return cancel
  },
  clearTimeout: (cancel) => timers.delete(cancel) && cancel(),
})
