// A bare imitation of Paseo's window around the plugin's client. It runs in the browser.
import { useState } from 'react'
import { createRoot } from 'react-dom/client'
import * as native from 'react-native-web'
import { startApp } from '../../paseo/stand-in/app.js'
import { THEMES } from '../../paseo/stand-in/themes.js'
import * as ui from './ui.tsx'

const { ScrollView, View } = native
const { Box, Colors, Label, SidebarRow } = ui

const ROW = { flexDirection: 'row', flexWrap: 'wrap', gap: 8 }

function Row({ app, item, host }) {
  const renderer = app.renderers.find(
    ({ kind, version }) => kind === item.kind && version === item.version,
  )
  if (!renderer) return item.text && <Label>{item.text}</Label>
  return <renderer.Component {...host} item={{ data: renderer.schema.parse(item.data) }} />
}

function Chat({ app, agent, host, redraw }) {
  const pills = app.allPillsOf(agent)
  const open = pills.find(({ isOpen }) => isOpen)?.behavior
  const press = (button) => {
    for (const pill of pills)
      pill.isOpen = pill === button && !pill.isOpen && !pill.behavior.onPress
    button.behavior.onPress?.()
    redraw()
  }
  const button = (each) => (
    <Box key={each.id} onPress={() => press(each)} style={{ paddingVertical: 6 }}>
      <Label size={13}>{each.label ?? each.title}</Label>
    </Box>
  )
  return (
    <View style={{ flex: 1, gap: 8, padding: 12 }}>
      <ScrollView contentContainerStyle={{ gap: 12 }}>
        {agent.rows.map(({ item }, index) => (
          <Row key={index} {...{ app, item, host }} />
        ))}
      </ScrollView>
      {open && (
        <Box style={{ gap: 8, maxWidth: 420 }}>
          {open.Content ? <open.Content {...host} /> : open.items.map(button)}
        </Box>
      )}
      <View style={ROW}>{pills.map(button)}</View>
      <Box>
        <Label color="foregroundMuted">Message the agent</Label>
      </Box>
    </View>
  )
}

function Window({ app, agent, theme, redraw }) {
  const [screenId, setScreen] = useState(null)
  const navigation = { openAgent: () => setScreen(null) }
  const host = { theme, layout: { compact: window.innerWidth < 600 } }
  const [sidebar] = app.sidebar
  const settings = app.settingsScreens.find(({ id }) => id === screenId)
  const screen = app.screens.find(({ id }) => id === screenId)
  return (
    <Colors value={theme.colors}>
      <View style={{ height: '100vh', backgroundColor: theme.colors.surface0 }}>
        <View style={{ ...ROW, gap: 20, padding: 12, backgroundColor: theme.colors.surface2 }}>
          <sidebar.Component
            {...host}
            currentScreen={screen ? { screenId } : null}
            openScreen={({ screenId }) => setScreen(screenId)}
          />
          {app.settingsScreens.map(({ id, title }) => (
            <SidebarRow key={id} label={title} onPress={() => setScreen(id)} />
          ))}
        </View>
        {screen && <screen.Component {...host} navigation={navigation} />}
        {settings && (
          <ScrollView contentContainerStyle={{ padding: 12 }}>
            <settings.Component {...host} />
          </ScrollView>
        )}
        {screenId === null && <Chat {...{ app, agent, host, redraw }} />}
      </View>
    </Colors>
  )
}

/** `window.daemon` calls the test's daemon, which answers a subscription through `window.push`. */
window.openApp = (code, scheme, first) => {
  const call =
    (name) =>
    async (...args) => {
      const { value, error } = await window.daemon(name, ...args)
      if (error) throw new Error(error)
      return value
    }
  const listeners = []
  const socket = {
    rpc: call('rpc'),
    readSettings: call('readSettings'),
    saveSettings: call('saveSettings'),
    subscribe(name, input, onEvent) {
      void call('subscribe')(name, input, listeners.push(onEvent) - 1)
      return () => {}
    },
  }
  const root = createRoot(document.body.appendChild(document.createElement('div')))
  let agent = first
  const redraw = () => root.render(<Window {...{ app, agent, redraw }} theme={THEMES[scheme]} />)
  const app = startApp({ code, socket, native, ui, onChange: redraw })
  window.push = (index, event) => listeners[index](event)
  window.showAgent = (next) => redraw((agent = next))
  window.focused = () => app.focused
  redraw()
}
