// A stand-in for the part of Paseo's app that hosts a plugin. This file also runs in the browser.
import * as React from 'react'
import * as jsx from 'react/jsx-runtime'
import { check, ID, runEntry } from './sdk.js'

/** Paseo throws on an icon that Lucide lacks. These it has. */
const ICONS = [
  'AlarmClock',
  'ArrowRightLeft',
  'Play',
  'RotateCcw',
  'ScrollText',
  'StepForward',
  'X',
]

function checkButton({ title, label = title, icon, behavior }) {
  check(title && label && ICONS.includes(icon), `Bad button ${title}`)
  for (const item of behavior.items ?? []) {
    check(ID.test(item.id), `Bad menu item ${item.id}`)
    checkButton(item)
  }
}

const settingsHook = (socket) => (definition) => {
  const [state, setState] = React.useState({ status: 'loading' })
  const [saveError, setSaveError] = React.useState(null)
  const reload = () => socket.readSettings(definition.id).then(setState)
  const save = (values, revision) =>
    socket.saveSettings(definition.id, values, revision).then(
      () => reload().then(() => (setSaveError(null), true)),
      ({ message }) => (setSaveError(message), false),
    )
  React.useEffect(() => void reload(), [])
  return { ...state, saving: false, saveError, save, reload, reset: () => save({}, state.revision) }
}

/** `native` is React Native or a substitute, and `ui` is Paseo's components built on it. */
export function startApp({ code, socket, native, ui, globals, onChange = () => {} }) {
  const pills = new Map()
  const asked = new Set()
  const app = {
    focused: null,
    renderers: [],
    screens: [],
    sidebar: [],
    settingsScreens: [],
    commands: [],
  }

  const adder = (list) => (item) => {
    check(ID.test(item.id ?? item.kind) && item.Component, 'Bad contribution')
    list.push(item)
    return () => list.splice(list.indexOf(item), 1)
  }

  const client = {
    addTimelineRenderer: adder(app.renderers),
    addScreen: adder(app.screens),
    addSidebarHeaderItem: adder(app.sidebar),
    addSettingsScreen: adder(app.settingsScreens),

    addSlashCommand(command) {
      check(ID.test(command.name) && typeof command.argumentHint === 'string', 'Bad command')
      app.commands.push(command)
      return () => app.commands.splice(app.commands.indexOf(command), 1)
    },

    addComposerPill({ id, workspaceId, agentId, button }) {
      const key = `${agentId} ${id}`
      check(ID.test(id) && workspaceId && !pills.has(key), `Bad or duplicate pill ${key}`)
      checkButton(button)
      const pill = { ...button, id, agentId, isOpen: false }
      pills.set(key, pill)
      onChange()
      return {
        update(patch) {
          checkButton(Object.assign(pill, patch, patch.behavior && { isOpen: false }))
          onChange()
        },
        remove: () => pills.delete(key) && onChange(),
      }
    },

    rpc: async ({ name, input, output }, value) =>
      output.parse(await socket.rpc(name, input.parse(value))),
    subscribe({ name, input, event }, value, onEvent) {
      const stop = socket.subscribe(name, input.parse(value), (raw) => onEvent(event.parse(raw)))
      return Object.assign(stop, { ready: Promise.resolve() })
    },
    /** The app does not know a new agent at the first asking. */
    composers({ agentId }) {
      if (!asked.has(agentId)) return asked.add(agentId) && []
      return [{ focus: async () => onChange((app.focused = agentId)) }]
    },
  }

  const modules = {
    react: React,
    'react/jsx-runtime': jsx,
    'react-native': native,
    '@getpaseo/plugin/client': { useSettings: settingsHook(socket) },
    '@getpaseo/plugin/client/ui': ui,
  }
  app.allPillsOf = ({ id }) =>
    [...pills.values()]
      .filter(({ agentId }) => agentId === id)
      .sort((a, b) => b.id.localeCompare(a.id))
  app.close = runEntry(code, { context: client, modules: (name) => modules[name], globals })
  return app
}
