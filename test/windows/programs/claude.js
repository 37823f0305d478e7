#!/usr/bin/env node
// In place of Claude Code under `run`, and as a recap's writer that needs its arguments whole.
import { readFileSync } from 'node:fs'
import { request } from 'node:http'
import { tmpdir } from 'node:os'

const valueOf = (name) => process.argv.find((arg) => arg.startsWith(name))?.slice(name.length)

if (process.argv.includes('auth')) console.log('{"apiProvider":"firstParty"}')
else if (valueOf('--plugin-dir=')) {
  const mod = readFileSync(`${valueOf('--plugin-dir=')}/hooks/register.js`, 'utf8')
  const socketPath = JSON.parse(/socketPath = (.*)/.exec(mod)[1])
  const answered = (response) => console.log(`the gate answered ${response.resume().statusCode}`)
  request({ socketPath, method: 'POST', path: '/step', agent: false }, answered).end('[]')
} else {
  const { availableModels } = JSON.parse(valueOf('--settings='))
  if (!readFileSync(0, 'utf8').includes('Fix it.')) throw new Error('no conversation')
  if (tmpdir() !== process.cwd()) throw new Error('no temporary folder of its own')
  const result = `You asked for a fix, and ${availableModels[0]} says that it is done.`
  console.log(JSON.stringify({ type: 'result', is_error: false, result }))
}
