import { execFileSync, spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import path from 'node:path'
import { until } from '../until.js'

/** A process that has ended has no command line, though nobody may have reaped it yet. */
const isRunning = (pid) => {
  try {
    return readFileSync(`/proc/${pid}/cmdline`).length > 0
  } catch {
    return false
  }
}

/** pi's own interface, in a tmux server of this sandbox's own. */
export async function openTerminal(box, args = [], columns = 100) {
  const socket = path.join(box.home, `tmux-${process.hrtime.bigint()}`)
  const tmux = (...words) =>
    execFileSync('tmux', ['-u', '-S', socket, ...words], {
      cwd: box.cwd,
      env: box.env,
      encoding: 'utf8',
    })
  const size = ['-x', String(columns), '-y', '40']
  const pid = Number(
    tmux('new-session', '-dP', '-F', '#{pane_pid}', ...size, ...box.command, ...args),
  )
  /** Hangs up, as closing the window does. pi goes on writing for a moment after that. */
  const close = async () => {
    if (isRunning(pid)) spawnSync('tmux', ['-S', socket, 'kill-server'], { env: box.env })
    await until(() => !isRunning(pid))
  }
  box.stopsWith(close)

  const screen = (...flags) => tmux('capture-pane', '-p', ...flags)
  const shows = (pattern) =>
    until(
      () => pattern.test(screen()),
      () => `${pattern} in\n${screen()}`,
    )
  const type = (text) => tmux('send-keys', '-l', text)
  const press = (key) => tmux('send-keys', key)

  // pi refuses an Enter that comes before it has listed its extensions or shown the conversation.
  await shows(/\[Extensions]|^ work/m)
  return {
    ...{ screen, shows, type, press, close },
    async enter(text) {
      type(text)
      await until(() => screen().includes(text.trim()))
      press('Enter')
    },
  }
}
