// The terminal's half of the plugin: the countdown, Escape in 1.x, and toasts in 2.x.
import type { TuiPluginApi } from '@opencode-ai/plugin/tui'
import type { Plugin } from '@opencode/plugin/tui'
import { createElement, insert } from '@opentui/solid'
import { createSignal, onCleanup } from 'solid-js'
import { pollCountdown, savedWait } from 'turnkeeper/host'
import { hostStores, readHostSettings, systemClock } from 'turnkeeper/node'

type Find = (session: string) => { directory: string } | undefined
type Keys = { keymap: { registerLayer: (layer: object) => void } }

/** The session on the screen, while it waits. */
let waiting = (): string | undefined => undefined

/** Reads the saved wait, so that a terminal that opens in mid-wait shows it too. */
const countdown = (session: () => string, find: Find): object => {
  const [line, setLine] = createSignal<string>()
  const read = () => savedWait(hostStores('opencode', find(session())?.directory).waits, session())
  waiting = () => line() && session()
  onCleanup(pollCountdown(systemClock, () => readHostSettings().resume, read, setLine))
  const text = createElement('text')
  insert(text, () => line() ?? '')
  return text
}

const tui = ({ slots, keymap, state, ui, client }: Omit<TuiPluginApi, 'keymap'> & Keys): void => {
  const slot = (_: unknown, props: { session_id: string }) =>
    countdown(() => props.session_id, state.session.get)
  slots.register({ slots: { session_prompt_right: slot } })
  const cancel = { command: 'autoresume', arguments: 'cancel' }
  const cmd = () => {
    const sessionID = waiting()
    if (!sessionID || ui.dialog.open) return false
    return void client.session.command({ sessionID, ...cancel }).catch(() => null)
  }
  // Last in line, so that an Escape that closes a menu or leaves shell mode does only that.
  keymap.registerLayer({ priority: -1, bindings: [{ key: 'escape', cmd }] })
}

const setup = ({ data, ui }: Plugin.Context): void => {
  data.listen(({ details }) => {
    if (details.type === 'rpc.turnkeeper.toast')
      ui.toast.show({ message: '', ...details.data, duration: 10_000 })
  })
  const place = (id: string) => data.session.get(id)?.location
  const render = (props: { sessionID?: string }) => countdown(() => props.sessionID ?? '', place)
  ui.slot({ append: 'prompt.footer.status', render })
}

export default { id: 'turnkeeper', tui, setup }
