#!/usr/bin/env node
// In place of pi, for `setup`.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'

const [command, source] = process.argv.slice(2)
if (command === '--version') console.log('1.11.0')
else if (command === 'install') writeFileSync('pi-package', source)
else if (command === 'list' && existsSync('pi-package')) {
  const folder = readFileSync('pi-package', 'utf8')
  console.log(`User packages:\n  ${folder}\n    ${folder}`)
}
