// The terminal's half of the plugin: the countdown, Escape in 1.x, and toasts in 2.x.
import { createElement, insert } from '@opentui/solid'
import { createSignal, onCleanup } from 'solid-js'
import { pendingWait } from 'turnkeeper'
import { createCountdown, resumeFormat } from 'turnkeeper/host'
import { systemClock } from 'turnkeeper/node'
import { readSettings, storeOf } from './files.ts'

/** The session on the screen, while it waits. */
let waiting: string | null = null

/** Reads the saved wait, so that a terminal that opens in mid-wait shows it too. */
const countdown = (session: () => { id: string; directory: string } | undefined): object => {
  const [line, setLine] = createSignal('')
  const show = createCountdown(
    systemClock,
    () => readSettings().resume,
    (text) => setLine(text ?? ''),
  )
  const refresh = async () => {
    const { id = '', directory = '' } = session() ?? {}
    const state = resumeFormat.read((await storeOf(directory, 'waits').read(id)) ?? '')
    const wait = 'right' in state ? pendingWait(state.right) : null
    waiting = wait && id
    show(wait)
  }
  const timer = setInterval(() => void refresh().catch(() => null), 1000)
  onCleanup(() => {
    clearInterval(timer)
    show((waiting = null))
  })
  const text = createElement('text')
  insert(text, line)
  return text
}

const tui = ({ slots, keymap, state, ui, client }: OpenCode.V1.Terminal): void => {
  const slot: OpenCode.V1.Slot = (_, props) => countdown(() => state.session.get(props.session_id))
  slots.register({ slots: { session_prompt_right: slot } })
  const cancel = { command: 'autoresume', arguments: 'cancel' }
  const cmd = () => {
    if (waiting === null || ui.dialog.open) return false
    return void client.session.command({ sessionID: waiting, ...cancel }).catch(() => null)
  }
  keymap.registerLayer({ priority: 1, bindings: [{ key: 'escape', cmd }] })
}

const setup = ({ data, ui }: OpenCode.V2.Terminal): void => {
  data.listen(({ details }) => {
    if (details.type === 'rpc.turnkeeper.toast')
      ui.toast.show({ ...details.data, duration: 10_000 })
  })
  const render = (props: OpenCode.In) =>
    countdown(() => {
      const session = data.session.get(props.sessionID)
      return session && { id: props.sessionID, ...session.location }
    })
  ui.slot({ append: 'prompt.footer.status', render })
}

export default { id: 'turnkeeper', tui, setup }
