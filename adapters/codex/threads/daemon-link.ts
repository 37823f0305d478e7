import { spawn } from 'node:child_process'
import { realpathSync } from 'node:fs'
import { connect } from 'node:net'
import path from 'node:path'
import { Duplex } from 'node:stream'
import WebSocket from 'ws'
import { codexFolder, codexRequest, codexResult } from '../../agent-cli/index.ts'
import { homeFolder, isWindows, spawnCommand } from '../../node/index.ts'
import type { Rpc } from './thread.ts'

const PATIENCE_MS = 10_000
const SOCKET = 'app-server-control/app-server-control.sock'

/** On Windows, Node cannot open a Unix socket, so Codex relays it. */
const open = (): Duplex => {
  const folder = codexFolder({ env: process.env, home: homeFolder() })
  if (!isWindows) return connect(realpathSync(path.join(folder, SOCKET)))
  const { file, args, options } = spawnCommand('codex', ['app-server', 'proxy'])
  const proxy = spawn(file, args, { ...options, windowsHide: true })
  const link = Duplex.from({ readable: proxy.stdout, writable: proxy.stdin })
  proxy.on('error', (error) => link.destroy(error))
  return link.on('close', () => proxy.kill())
}

/** Each request has its own connection, as one that subscribed would keep the thread open. */
export const askDaemon: Rpc = (method, params) =>
  new Promise<string>((resolve, reject) => {
    const { input, until } = codexRequest(method, params)
    const socket = new WebSocket('ws://localhost/', {
      createConnection: open,
      perMessageDeflate: false,
    })
    const deadline = setTimeout(() => socket.terminate(), PATIENCE_MS)
    socket.on('error', reject)
    socket.on('open', () => {
      for (const line of input.trim().split('\n')) socket.send(line)
    })
    socket.on('message', (data: Buffer) => {
      if (!until(data.toString())) return
      resolve(data.toString())
      socket.close()
    })
    socket.on('close', () => {
      clearTimeout(deadline)
      resolve('')
    })
  }).then(codexResult)
