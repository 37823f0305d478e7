// Claude Code's own interface, in a sandbox, with the mod installed as a user would install it.
import { execFileSync } from 'node:child_process'
import { mkdirSync, readFileSync } from 'node:fs'
import { createServer } from 'node:https'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { commandsWith } from '../cli/support/commands.js'
import { subscribe } from '../cli/support/plan.js'
import { inTurn, says } from '../cli/support/provider.js'
import { startSandbox } from '../cli/support/sandbox.js'
import { until } from '../until.js'

/** Claude Code opens its limit menu only with no base URL, so all goes through the proxy. */
function subscribeDirectly(box) {
  const plan = subscribe(box)
  const { server } = box.provider
  const [key, cert] = ['key', 'cert'].map((name) => readFileSync(`${box.home}/${name}.pem`))
  const secure = createServer({ key, cert }, (...exchange) => server.emit('request', ...exchange))
  server.removeAllListeners('connect').on('connect', (_, client) => {
    client.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n')
    secure.emit('connection', client)
  })
  box.write({ '.claude/settings.json': '{}' })
  return plan
}

/** A user who has used Claude Code before, with a plan or else an API key. */
export async function createUser({
  hasPlan = false,
  installs = true,
  settings,
  claude,
  pollMs = 150,
} = {}) {
  const box = await startSandbox('claude')
  const plan = hasPlan ? subscribeDirectly(box) : null
  const cwd = path.join(box.home, 'project')
  mkdirSync(cwd)
  box.write({
    '.claude.json': JSON.stringify({
      hasCompletedOnboarding: true,
      hasSeenAutoDefaultNudge: true,
      hasResetAutoModeOptInForDefaultOffer: true,
      theme: 'dark',
      customApiKeyResponses: { approved: ['dummy'] },
      projects: { [cwd]: { hasTrustDialogAccepted: true } },
    }),
    ...(settings && { '.config/turnkeeper/settings.json': JSON.stringify(settings) }),
  })

  if (claude) box.write({ '.claude/settings.json': JSON.stringify(claude) })

  const { run: command, turnkeeper } = commandsWith({ cwd, env: box.env })
  const read = (name) => readFileSync(path.join(box.home, name), { encoding: 'utf8', flag: 'a+' })
  if (installs) await turnkeeper('setup', 'claude')

  /** The requests that did the work, as Claude Code also asks for titles and the like. */
  const work = []
  const script = (...replies) => {
    const next = inTurn(...replies)
    box.provider.reply = (response, request) => {
      if (request.tools.length === 0) return says('Title')(response, request)
      work.push({ ...request, at: Date.now() })
      next(response, request)
    }
  }
  script(says('Done.'))

  const socket = path.join(box.home, 'tmux')
  const tmux = (...words) =>
    execFileSync('tmux', ['-u', '-S', socket, ...words], { cwd, env: box.env, encoding: 'utf8' })
  tmux('start-server', ';', 'set', '-g', 'exit-empty', 'off')
  let windows = 0

  function launch(args = [], env = {}) {
    const name = `claude${++windows}`
    const variables = Object.entries(env).map((pair) => pair.join('='))
    tmux(
      'new-session',
      '-d',
      '-s',
      name,
      '-x',
      '160',
      '-y',
      '50',
      'env',
      ...variables,
      'claude',
      ...args,
    )
    const screen = () => tmux('capture-pane', '-p', '-t', name).replace(/\n+/g, '\n')
    const shows = (pattern, ms) =>
      until(
        () => pattern.test(screen()),
        () => `${pattern} in\n${screen()}`,
        ms,
        pollMs,
      )
    const type = (text) => tmux('send-keys', '-t', name, '-l', text)
    // A key that follows Escape at once would be read as Alt and that key.
    const press = async (key) => {
      tmux('send-keys', '-t', name, key)
      if (key === 'Escape') await sleep(1000)
    }
    const enter = async (text) => {
      type(text)
      await shows(new RegExp(`^❯\\s${text}.*\\n─`, 'm'), 30_000)
      await sleep(300)
      press('Enter')
    }
    // A dialog that has just been drawn may not yet take keys.
    const pressUntil = (key, pattern) =>
      until(
        () =>
          press(key)
            .then(() => shows(pattern, 5000))
            .catch(() => false),
        () => `${pattern} after ${key} in\n${screen()}`,
      )
    /** Goes to the list of agents, and from there back into the session. */
    const moveToBackground = async () => {
      await pressUntil('Left', /moved to the background/)
      await pressUntil('Enter', /^(?![^]*describe a task)[^]*❯[^]*(mode on|shortcuts)/)
    }
    const quit = async () => {
      await enter('/exit')
      await until(() => !tmux('list-sessions').includes(`${name}:`))
    }
    return { screen, shows, type, press, pressUntil, enter, moveToBackground, quit }
  }

  async function open(args, env) {
    const claude = launch(args, env)
    await claude.shows(/❯[^]*(mode on|shortcuts)/)
    return claude
  }

  const close = async () => {
    tmux('kill-server')
    await box.close()
  }
  return { box, plan, cwd, work, script, command, turnkeeper, read, launch, open, close }
}
