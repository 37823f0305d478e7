// Codex's own interface in tmux, with the plugin installed by `turnkeeper setup`.
import * as fs from 'node:fs'
import path from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { codexRequest, codexResult } from '../../../adapters/agent-cli/index.ts'
import { captureProcess } from '../../../adapters/node/index.ts'
import { commandsWith } from '../cli/support/commands.js'
import { fixture } from '../cli/support/install.js'
import { inTurn, says } from '../cli/support/provider.js'
import { CLIS, startSandbox } from '../cli/support/sandbox.js'

export const eventually = (read, timeout = 45_000) => expect.poll(read, { timeout, interval: 100 })

/** The sandbox's `codex` joins its network, which a process that is already there cannot do again. */
function allowNesting({ env, home }) {
  const shim = path.join(env.PATH.split(':')[0], 'codex')
  const inner = path.join(home, '../inner')
  fs.mkdirSync(inner)
  fs.symlinkSync(path.join(fixture, 'node_modules', CLIS.codex.program), `${inner}/codex`)
  fs.writeFileSync(
    shim,
    fs.readFileSync(shim, 'utf8').replace('exec ', `PATH=${inner}:$PATH exec `),
  )
}

/** A user with Codex's default settings. `replies` answer the work's requests, in turn. */
export async function userOfCodex(replies, prepare = () => {}) {
  const box = await startSandbox('codex')
  await prepare(box)
  allowNesting(box)
  const options = { cwd: box.home, env: { ...box.env, LANG: 'C.UTF-8', TZ: 'UTC' } }
  const { run, tmux, turnkeeper } = commandsWith(options)
  onTestFinished(async () => {
    await tmux('kill-server').catch(() => {})
    // The daemon's socket is outside the home.
    const socket = path.join(box.home, '.codex/app-server-control/app-server-control.sock')
    if (fs.existsSync(socket)) fs.rmSync(fs.realpathSync(socket))
    await box.close()
  })

  const requests = []
  const reply = inTurn(...replies)
  box.provider.reply = (response, request) => {
    // Only the request for a title names a format.
    if (request.json.text?.format) return says('{"title":"Work"}')(response, request)
    requests.push({ ...request, at: Date.now() })
    reply(response, request)
  }

  const trust = `\n[projects."${box.home}"]\ntrust_level = "trusted"\n`
  fs.appendFileSync(path.join(box.home, '.codex/config.toml'), trust)
  await turnkeeper('setup', 'codex')

  let opened = 0
  async function open(...args) {
    const name = `terminal${opened++}`
    await tmux('new-session', '-d', '-s', name, '-x', '200', '-y', '50', 'codex', ...args)
    const screen = () => tmux('capture-pane', '-p', '-t', name)
    const shows = (pattern) => eventually(screen).toMatch(pattern)
    const press = (...keys) => tmux('send-keys', '-t', name, ...keys)
    const type = async (text) => {
      await press('-l', text)
      await shows(text)
    }
    const enter = async (text) => {
      await type(text)
      // Codex takes an Enter that comes with the text for part of a paste.
      await new Promise((resolve) => setTimeout(resolve, 400))
      await press('Enter')
    }
    if (opened === 1) {
      await shows('Hooks need review')
      // Codex drops keys that come just as the question appears.
      await eventually(async () => {
        if (/› 1\./.test(await screen())) await press('Down')
        await new Promise((resolve) => setTimeout(resolve, 1000))
        return screen()
      }).toMatch('› 2. Trust')
      await press('Enter')
    }
    await shows(/GPT-\S+ \w+ · /i)
    /** Codex offers a cheaper model when a window is nearly full. */
    const keepModel = async () => {
      await shows('Keep current model')
      await press('Escape')
      await eventually(screen).not.toMatch('Keep current model')
    }
    const quit = async () => {
      await enter('/quit')
      await eventually(() => screen().catch(() => 'gone')).toBe('gone')
    }
    return { screen, shows, press, type, enter, keepModel, quit }
  }

  const commandOf = (pid) => fs.promises.readFile(`/proc/${pid}/cmdline`, 'utf8').catch(() => '')
  /** Among this sandbox's own processes. */
  const pidsOf = async (pattern) => {
    const pids = box.processes()
    const commands = await Promise.all(pids.map(commandOf))
    return pids.filter((_, at) => pattern.test(commands[at]))
  }
  const watchers = () => pidsOf(/watcher\.cjs/)

  const states = async () =>
    JSON.parse(await turnkeeper('status', '--json')).map(({ state }) => state)
  const queued = async (threadId) => {
    const request = codexRequest('thread/queue/list', { threadId })
    const { stdout } = await captureProcess('codex', ['app-server'], { ...options, ...request })
    return codexResult(stdout).data
  }

  return { box, requests, run, turnkeeper, open, pidsOf, watchers, states, queued }
}

/** What the user and turnkeeper said in a request, without the context that Codex adds. */
export const promptsIn = ({ json }) =>
  json.input
    .filter(({ role }) => role === 'user')
    .map(({ content }) => content[0].text)
    .filter((text) => !text.startsWith('<'))
