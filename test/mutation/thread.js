// Serves one vitest run on each channel that the pool sends, so that no run sees another's mutant.
import { parentPort } from 'node:worker_threads'
import { vi } from 'vitest'
import { init, runBaseTests, setupEnvironment } from 'vitest/worker'

/** The mutant that the loaded modules were evaluated under: null for none, undefined at first. */
let loadedUnder

/** Most mutants are switched on as a test runs. A static one, as in a table, needs a fresh load. */
function prepare({ globalNamespace, mutantActivation, activeMutant }) {
  const wanted = mutantActivation === 'static' ? activeMutant : null
  if (loadedUnder !== undefined && loadedUnder !== wanted) vi.resetModules()
  loadedUnder = wanted
  delete globalThis[globalNamespace]?.activeMutant
}

parentPort.on('message', (port) =>
  init({
    post: (message) => port.postMessage(message),
    on: (listener) => port.on('message', listener),
    off: (listener) => port.off('message', listener),
    setup: setupEnvironment,
    runTests(state, traces) {
      prepare(state.providedContext)
      return runBaseTests('run', state, traces)
    },
  }),
)
