// Leaves its identity and stays, or asks about that identity as if it had been given the same id.
import { readFileSync, writeFileSync } from 'node:fs'
import { isProcessAlive, processIdentity } from '../../../adapters/node/index.ts'

if (process.argv[2] === 'ask') {
  const identity = readFileSync('identity', 'utf8').replace(/^\d+/, process.pid)
  console.log(isProcessAlive(identity))
} else {
  writeFileSync('identity', processIdentity())
  setInterval(() => undefined, 1000)
}
