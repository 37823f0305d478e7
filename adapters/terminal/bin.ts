#!/usr/bin/env node
import { styleText } from 'node:util'
import { systemClock } from '../node/index.ts'
import { main } from './main.ts'

const { stdout, env } = process

// A reader that leaves early, as `head` does, is not a failure.
stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code === 'EPIPE') return
  console.error(`turnkeeper: cannot write the output: ${error.message}`)
  process.exit(1)
})

// Node exits when nothing is pending, and a command that never settled has not succeeded.
process.exitCode = 1

void main(process.argv.slice(2), {
  clock: systemClock,
  env,
  stdin: () => process.stdin,
  stream: (name) => process[name],
  print: (text) => stdout.write(`${text}\n`),
  warn: (text) => console.error(text),
  bold: (text) => (stdout.isTTY && stdout.hasColors() ? styleText('bold', text) : text),
}).then((code) => (process.exitCode = code))
