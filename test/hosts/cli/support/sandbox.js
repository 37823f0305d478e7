import { spawn } from 'node:child_process'
import { once } from 'node:events'
import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { fixture } from './install.js'
import { startProvider } from './provider.js'

const anthropicAt = (url) =>
  JSON.stringify({ provider: { anthropic: { options: { baseURL: url, apiKey: 'dummy' } } } })

const opencode = (program) => ({
  command: 'opencode',
  program,
  model: 'anthropic/claude-haiku-4-5',
  config: (url) => ({ '.config/opencode/opencode.json': anthropicAt(`${url}/v1`) }),
})

/** Each pinned CLI, a small model, and the files of a user whose gateway is at `url`. */
export const CLIS = {
  claude: {
    command: 'claude',
    program: '@anthropic-ai/claude-code/bin/claude.exe',
    model: 'haiku',
    config: (url) => ({
      '.claude/settings.json': JSON.stringify({
        env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: 'dummy' },
      }),
    }),
  },
  codex: {
    command: 'codex',
    program: '@openai/codex/bin/codex.js',
    model: 'gpt-6-luna',
    config: (url) => ({
      '.codex/config.toml': `openai_base_url = "${url}/v1"\n`,
      '.codex/auth.json': JSON.stringify({ auth_mode: 'apikey', OPENAI_API_KEY: 'sk-dummy' }),
    }),
  },
  opencode1: opencode('opencode-ai/bin/opencode.exe'),
  opencode2: opencode('@opencode/cli/bin/opencode.exe'),
}

const networkOf = (pid) => {
  try {
    return fs.readlinkSync(`/proc/${pid}/ns/net`)
  } catch {
    return null // The process has ended.
  }
}

const kill = (pid) => {
  try {
    process.kill(pid, 'SIGKILL')
  } catch (error) {
    if (error.code !== 'ESRCH') throw error // It may have ended since it was listed.
  }
}

/**
 * A machine of its own for the named CLIs: an empty home, an environment built from scratch, and a
 * network that holds only a scripted provider. The commands on `env.PATH` join that network, so
 * whatever is given `env` can start them from outside it.
 */
export async function startSandbox(...names) {
  const root = fs.mkdtempSync(path.join(tmpdir(), 'turnkeeper-test-'))
  const [home, bin, temp, socket] = ['home', 'bin', 'tmp', 'socket'].map((n) => path.join(root, n))
  for (const folder of [home, bin, temp]) fs.mkdirSync(folder)

  const provider = await startProvider(socket)
  const script = fileURLToPath(new URL('relay.js', import.meta.url))
  const relay = spawn('unshare', ['-rn', process.execPath, script, socket], {
    env: { PATH: '/usr/sbin:/usr/bin:/sbin:/bin' },
    stdio: ['pipe', 'pipe', 'inherit'],
  })
  const [port] = await Promise.race([once(relay.stdout, 'data'), once(relay, 'exit')])
  if (!Buffer.isBuffer(port)) throw new Error('`unshare -rn` could not make a network namespace')
  const url = `http://127.0.0.1:${Number(port)}`

  /** Writes files by their path from the home folder. */
  const write = (files) => {
    for (const [name, text] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(path.join(home, name)), { recursive: true })
      fs.writeFileSync(path.join(home, name), text)
    }
  }

  fs.symlinkSync(process.execPath, path.join(bin, 'node'))
  for (const { command, program, config } of names.map((name) => CLIS[name])) {
    const real = path.join(fixture, 'node_modules', program)
    const enter = `nsenter --target ${relay.pid} --user --net --preserve-credentials`
    const shim = `#!/bin/sh\nexec ${enter} '${real}' "$@"\n`
    fs.writeFileSync(path.join(bin, command), shim, { mode: 0o755 })
    write(config(url))
  }

  /** The ids of the processes that the CLIs have running. */
  const processes = () => {
    const network = networkOf(relay.pid)
    const pids = fs.readdirSync('/proc').map(Number).filter(Boolean)
    return pids.filter((pid) => network && pid !== relay.pid && networkOf(pid) === network)
  }

  return {
    home,
    url,
    provider,
    write,
    processes,
    env: {
      HOME: home,
      TMPDIR: temp,
      PATH: `${bin}:/usr/bin:/bin`,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_AUTOUPDATE: '1',
    },
    async close() {
      // One that is being killed may have just started another.
      for (let left = processes(); left.length > 0; left = processes()) {
        left.forEach(kill)
        await sleep(20)
      }
      relay.stdin.end()
      await once(relay, 'exit')
      provider.close()
      await fs.promises.rm(root, { recursive: true, force: true, maxRetries: 10 })
    },
  }
}
