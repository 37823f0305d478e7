#!/usr/bin/env node
// Wine has no PowerShell. This lists Wine's real processes in the form that ours asks for. Wine
// does not date them, so all are given the time at which the stand-in CLI started its tool.
import { execFileSync } from 'node:child_process'
import { statSync } from 'node:fs'

const born = (BigInt(Math.round(statSync('pids').mtimeMs)) + 11_644_473_600_000n) * 10_000n
const table = execFileSync('wmic', ['process', 'get', 'ParentProcessId,ProcessId'])
for (const [, parent, pid] of table.toString('utf16le').matchAll(/^(\d+) +(\d+)/gm))
  console.log(`${pid} ${parent} ${born} program.exe\r`)
