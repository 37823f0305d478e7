import { execFile } from 'node:child_process'
import path from 'node:path'
import { promisify } from 'node:util'
import { root } from '../../../../scripts/project.js'

const BIN = path.join(root, 'adapters/terminal/dist/turnkeeper.cjs')

/** What a sandbox's user can run, with no input. Each resolves to its output, and has its `child`. */
export function commandsWith(options) {
  const run = (program, ...args) => {
    const running = promisify(execFile)(program, args, options)
    running.child.stdin.end()
    const output = running.then(({ stdout }) => stdout)
    return Object.assign(output, { child: running.child })
  }
  return {
    run,
    tmux: (...words) => run('tmux', '-u', '-S', path.join(options.env.HOME, 'tmux'), ...words),
    turnkeeper: (...args) => run(process.execPath, BIN, ...args),
  }
}
