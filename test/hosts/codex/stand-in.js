// A process that looks like Codex to `ps`, and runs the built hook as Codex does.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { createInterface } from 'node:readline'
import { fileURLToPath } from 'node:url'

const PLUGIN = new URL('../../../adapters/codex/dist/marketplace/turnkeeper', import.meta.url)

const PROGRAM = `
require('readline').createInterface(process.stdin).on('line', (line) => {
  const [command, input] = JSON.parse(line)
  const start = performance.now()
  const ran = require('child_process').spawnSync('sh', ['-c', command], { input, encoding: 'utf8' })
  console.log(JSON.stringify({ code: ran.status, out: ran.stdout, err: ran.stderr, ms: performance.now() - start }))
})`

export const DAEMON = ['app-server', '--listen', 'unix://']
export const THREAD = '01a2e12d-90c7-7fd1-8846-7ec0ba9df2ab'

export function startStandIn(args, settings = {}) {
  const home = fs.mkdtempSync(path.join(tmpdir(), 'turnkeeper-codex-'))
  const [plugin, data, rollout] = ['plugin', 'data', 'rollout.jsonl'].map((n) => `${home}/${n}`)
  fs.cpSync(fileURLToPath(PLUGIN), `${plugin}/1`, { recursive: true })
  const files = { codex: PROGRAM, 'empty.cjs': '', 'rollout.jsonl': '' }
  for (const [name, text] of Object.entries({
    ...files,
    'settings.json': JSON.stringify(settings),
  }))
    fs.writeFileSync(path.join(home, name), text)

  const env = {
    HOME: home,
    TURNKEEPER_HOME: home,
    PLUGIN_ROOT: `${plugin}/1`,
    PLUGIN_DATA: data,
    TZ: 'UTC',
  }
  const options = {
    env: { ...env, PATH: `${path.dirname(process.execPath)}:/usr/bin:/bin` },
    detached: true,
  }
  const codex = spawn(process.execPath, [`${home}/codex`, ...args], options)
  const lines = createInterface(codex.stdout)
  const runs = async (command, input) => {
    codex.stdin.write(`${JSON.stringify([command, input])}\n`)
    return JSON.parse((await once(lines, 'line'))[0])
  }
  const { hooks } = JSON.parse(fs.readFileSync(`${plugin}/1/hooks/hooks.json`, 'utf8'))
  const common = { session_id: THREAD, transcript_path: rollout, cwd: home }
  const asks = `${data}/${THREAD}.asks`
  const isWatched = () => fs.existsSync(`${data}/${THREAD}.sock`)

  return {
    isWatched,
    bareNode: () => runs('exec node "$HOME/empty.cjs"', '{}'),
    /** As a watcher does during unattended work, for windows that are this full. */
    askForRequests: (percent) => {
      fs.mkdirSync(data, { recursive: true })
      fs.writeFileSync(asks, String(percent))
    },
    isAsking: () => fs.existsSync(asks),
    /** Records a reply's windows, by the percentage used of each, and then a tool's output. */
    replied: (percents, output = '') => {
      const [primary = null, secondary = null] = percents.map((used_percent) => ({ used_percent }))
      const records = [
        {
          type: 'event_msg',
          payload: { type: 'token_count', rate_limits: { primary, secondary } },
        },
        { type: 'response_item', payload: { type: 'function_call_output', output } },
      ]
      for (const record of records) fs.appendFileSync(rollout, `${JSON.stringify(record)}\n`)
    },
    /** Takes an event's own fields, or the whole input as text. */
    hook: (event) =>
      runs(
        hooks[event.hook_event_name ?? 'PostModelRequest'][0].hooks[0].command,
        typeof event === 'string' ? event : JSON.stringify({ ...common, ...event }),
      ),
    /** A watcher leaves once its plugin is removed. */
    async close() {
      codex.stdin.end()
      fs.rmSync(plugin, { recursive: true })
      while (isWatched()) await new Promise((resolve) => setTimeout(resolve, 50))
      await fs.promises.rm(home, { recursive: true, maxRetries: 5 })
    },
  }
}
