// Compiling takes a third of a command's time, so the build leaves V8's bytecode beside a bundle.
// This is JavaScript because build.js imports it too.
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { setFlagsFromString } from 'node:v8'
import { Script } from 'node:vm'

/** Bytecode is safe only in the very build of Node that made it. Any other compiles the source. */
const bytecodeOf = (bundle) =>
  `${bundle}.${process.version}-${process.arch}-${statSync(process.execPath, { throwIfNoEntry: false })?.size}`

const scriptOf = (bundle, cachedData) =>
  new Script(`(function (module, require, __dirname) {${readFileSync(bundle, 'utf8')}\n})`, {
    filename: bundle,
    cachedData,
  })

/** Compiles every function of a bundle, and saves the result. */
export function saveBytecode(bundle) {
  setFlagsFromString('--no-lazy')
  const script = scriptOf(bundle)
  setFlagsFromString('--lazy')
  writeFileSync(bytecodeOf(bundle), script.createCachedData())
}

/** Like `require`, for one of our bundles. */
export function requireBundle(bundle, require) {
  const bytecode = bytecodeOf(bundle)
  const script = scriptOf(bundle, existsSync(bytecode) ? readFileSync(bytecode) : undefined)
  const module = { exports: {} }
  script.runInThisContext()(module, require, path.dirname(bundle))
  // Tuning a large pattern's bytecode takes longer than running it. A flag voids our own bytecode,
  // so this comes last. Add none that changes how compiled patterns run: that has crashed Node.
  setFlagsFromString('--no-regexp-peephole-optimization')
  return module.exports
}
