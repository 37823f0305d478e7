import { execFileSync } from 'node:child_process'
import path from 'node:path'
import { until } from './rpc.js'

/** pi's own interface, in a tmux server of this sandbox's own. */
export async function openTerminal(box, args = [], columns = 100) {
  const socket = path.join(box.home, `tmux-${process.hrtime.bigint()}`)
  const tmux = (...words) =>
    execFileSync('tmux', ['-u', '-S', socket, ...words], {
      cwd: box.cwd,
      env: box.env,
      encoding: 'utf8',
    })
  tmux('new-session', '-d', '-x', String(columns), '-y', '40', ...box.command, ...args)

  const screen = (...flags) => tmux('capture-pane', '-p', ...flags)
  const shows = (pattern) =>
    until(
      () => pattern.test(screen()),
      () => `${pattern} in\n${screen()}`,
    )
  const type = (text) => tmux('send-keys', '-l', text)
  const press = (key) => tmux('send-keys', key)
  const close = () => void tmux('kill-server')

  await shows(/large/)
  return {
    ...{ screen, shows, type, press, close },
    async enter(text) {
      type(text)
      await until(() => screen().includes(text.trim()))
      press('Enter')
    },
  }
}
