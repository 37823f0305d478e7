#!/usr/bin/env node
// In place of Codex. The file `script` in its folder says what the first launch does.
import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import fs from 'node:fs'
import { homedir } from 'node:os'
import path from 'node:path'
import { limitedThread, privateServer, proxy } from '../codex-interface.js'

const args = process.argv.slice(2)

const launch = () => {
  const isResume = args.includes('resume')
  const id = isResume ? args[args.indexOf('resume') + 1] : randomUUID()
  const folder = path.join(process.env.CODEX_HOME ?? path.join(homedir(), '.codex'), 'sessions')
  const rollout = path.join(folder, `rollout-${id}.jsonl`)
  const record = (payload, type = 'event_msg') => {
    const line = JSON.stringify({ timestamp: new Date(), type, payload })
    fs.appendFileSync(rollout, `${line}\n`)
  }
  const input = isResume ? fs.readFileSync(0, 'utf8') : undefined
  fs.appendFileSync('calls', `${JSON.stringify({ args, input, at: Date.now() })}\n`)
  fs.mkdirSync(folder, { recursive: true })
  fs.mkdirSync(path.join(folder, '../thread-writer-locks'), { recursive: true })
  console.error(`session id: ${id}`)
  if (!isResume) record({ id, cwd: process.cwd() }, 'session_meta')
  record({ type: 'user_message', message: 'Fix it.' })

  const work = (onInterrupt) => {
    const idle = ['-e', 'setInterval(() => {}, 1000)']
    const tool = spawn(process.execPath, idle, { detached: true, stdio: 'ignore' })
    process.on('SIGINT', () => (fs.writeFileSync('interrupted', 'yes'), onInterrupt()))
    fs.writeFileSync('pids', `${process.pid} ${tool.pid}`)
  }
  const scripts = {
    finish: () => {
      record({ type: 'message', role: 'assistant', content: 'Done.' }, 'response_item')
      record({ type: 'task_complete' })
      console.log('Done.')
    },
    limit: () => {
      record({ type: 'task_complete', error: { message: 'Rate limit reached. Try again in 2s.' } })
      process.exitCode = 1
    },
    interface: () => limitedThread(id, rollout, record, args[0] === '--no-daemon' ? 10_000 : 100),
    'obeys Ctrl+C': () => work(() => setTimeout(() => process.exit(1), 300)),
    'ignores Ctrl+C': () => work(() => undefined),
  }
  scripts[isResume ? 'finish' : fs.readFileSync('script', 'utf8')]()
}

const command = args.join(' ')
if (command === '--version') console.log('codex-cli 0.177.4')
else if (command === 'app-server') privateServer()
else if (command === 'app-server proxy') proxy()
else if (args[0] !== 'plugin') launch()
