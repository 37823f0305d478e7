#!/usr/bin/env node
// Wine has no PowerShell. This lists Wine's real processes in the form that ours asks for. Wine
// gives neither dates nor command lines, so all are given the time at which a stand-in CLI started
// its tool, and Codex's stand-in leaves its own command line.
import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, statSync } from 'node:fs'

const bornAt = Math.round(statSync('pids', { throwIfNoEntry: false })?.mtimeMs ?? 0)
const born = (BigInt(bornAt) + 11_644_473_600_000n) * 10_000n
const table = execFileSync('wmic', ['process', 'get', 'ParentProcessId,ProcessId'])
for (const [, parent, pid] of table.toString('utf16le').matchAll(/^(\d+) +(\d+)/gm)) {
  const left = `${process.env.CODEX_HOME}/command-${pid}`
  console.log(`${pid} ${parent} ${born} ${existsSync(left) ? readFileSync(left) : 'program.exe'}\r`)
}
