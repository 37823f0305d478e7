// `npm run demo`: real pi meets a usage limit on a scripted provider, and turnkeeper resumes it.
// Two more agents then stop in other ways, for `turnkeeper status` to show.
import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { root } from '../../../scripts/project.js'
import { setup } from './install.js'
import { calls, limited, says } from './provider.js'
import { createSandbox } from './sandbox.js'

const LIMIT_SECONDS = 5
const PROMPT = 'Write hello.txt'

const textOf = ({ content }) => (typeof content === 'string' ? content : content[0]?.text)

/** The speaker and line for one of pi's events, if it is worth showing. */
function lineOf({ type, method, message, statusText, toolName, args }) {
  if (method === 'notify') return ['turnkeeper', message]
  if (method === 'setStatus') return ['footer', statusText]
  if (type === 'tool_execution_start') return ['pi', `${toolName} ${args.path}`]
  if (type !== 'message_end') return []
  if (message.errorMessage) return ['provider', message.errorMessage]
  const speaker = { user: 'you', assistant: 'pi', custom: 'turnkeeper' }[message.role]
  return speaker ? [speaker, textOf(message)] : []
}

setup()
const box = await createSandbox([
  limited(LIMIT_SECONDS),
  calls('write', { path: 'hello.txt', content: 'Written after the limit.\n' }),
  says('Done: hello.txt is written.'),
  says('Pagination is in. Drop the old table?'),
  limited(3 * 3600),
])
try {
  const pi = await box.rpc()
  pi.lines.on('line', (line) => {
    const [speaker, text] = lineOf(JSON.parse(line))
    if (text) console.log(speaker.padEnd(11), text)
  })
  await pi.prompt(PROMPT)
  await pi.settled(2)

  const [refused, resumed] = box.requests
  const late = (resumed.at - refused.at) / 1000 - LIMIT_SECONDS
  console.log(
    `\nResumed ${late.toFixed(1)} s after a ${LIMIT_SECONDS} s limit lifted. hello.txt says:`,
  )
  console.log(readFileSync(path.join(box.cwd, 'hello.txt'), 'utf8'))

  for (const task of ['Add pagination', 'Migrate auth to tokens'])
    await (await box.rpc()).prompt(task)
  await sleep(1000)
  console.log('$ turnkeeper status')
  const command = path.join(root, 'adapters/terminal/dist/turnkeeper.cjs')
  execFileSync(process.execPath, [command, 'status'], { env: box.env, stdio: 'inherit' })
} finally {
  await box.close()
}
