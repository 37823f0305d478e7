// A bare imitation of Paseo's window around the plugin's client. It runs in the browser.
import { useState } from 'react'
import { createRoot } from 'react-dom/client'
import * as native from 'react-native-web'
import { startApp } from '../../paseo/stand-in/app.js'
import { THEMES } from '../../paseo/stand-in/themes.js'
import * as ui from './ui.tsx'

const { ScrollView, Text, View } = native
const { Box, Colors, InSheet, Label, SidebarRow } = ui

const ROW = { flexDirection: 'row', flexWrap: 'wrap', gap: 8 }

function Row({ app, item, timestamp, host }) {
  const renderer = app.renderers.find(
    ({ kind, version }) => kind === item.kind && version === item.version,
  )
  if (!renderer) return item.text && <Label>{item.text}</Label>
  return (
    <renderer.Component
      {...host}
      item={{ data: renderer.schema.parse(item.data) }}
      timestamp={new Date(timestamp)}
    />
  )
}

/** At most 160 px wide, of which 110 are text, on one line. */
function Pill({ pill, colors, onPress }) {
  const style = { flexDirection: 'row', alignItems: 'center', gap: 8, flexShrink: 1, maxWidth: 160 }
  return (
    <Box onPress={onPress} style={{ ...style, paddingVertical: 6 }}>
      <View style={{ width: 16, height: 16, borderRadius: 8, backgroundColor: colors.border }} />
      <Text
        numberOfLines={1}
        dataSet={{ label: '' }}
        style={{ color: colors.foreground, fontSize: 13 }}
      >
        {pill.label}
      </Text>
    </Box>
  )
}

/** A popover of at most 420 x 440, or on a phone a sheet under its title. Paseo scrolls both. */
function Frame({ title, compact, children }) {
  const sheet = { position: 'absolute', zIndex: 1, left: 0, right: 0, bottom: 0, maxHeight: '80%' }
  return (
    <Box style={{ gap: 12, ...(compact ? sheet : { maxWidth: 420, maxHeight: 440 }) }}>
      {compact && <Label size={16}>{title}</Label>}
      <ScrollView>
        <InSheet value={compact}>{children}</InSheet>
      </ScrollView>
    </Box>
  )
}

function Chat({ app, agent, host, redraw }) {
  const pills = app.allPillsOf(agent)
  const open = pills.find(({ isOpen }) => isOpen)
  const { Content, items } = open?.behavior ?? {}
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
        {agent.rows.map(({ item, timestamp }, index) => (
          <Row key={index} {...{ app, item, timestamp, host }} />
        ))}
      </ScrollView>
      {items && <Box style={{ gap: 8, maxWidth: 420 }}>{items.map(button)}</Box>}
      {Content && (
        <Frame title={open.title} compact={host.layout.compact}>
          <Content {...host} />
        </Frame>
      )}
      <View style={{ ...ROW, flexWrap: 'nowrap' }}>
        {pills.map((pill) => (
          <Pill key={pill.id} pill={pill} colors={host.theme.colors} onPress={() => press(pill)} />
        ))}
      </View>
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
  window.dismiss = () => redraw(app.allPillsOf(agent).forEach((pill) => (pill.isOpen = false)))
  window.focused = () => app.focused
  redraw()
}
