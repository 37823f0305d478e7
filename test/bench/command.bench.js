// The bundled command, as a whole process: its start, `explain`, `recap` and `brief` on transcripts
// of 1 GB, and what `run` adds to a CLI.
import { spawnSync } from 'node:child_process'
import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { root } from '../../scripts/project.js'
import { medians, report } from './measure.js'

const MB = 2 ** 20
const bin = path.join(root, 'adapters/terminal/dist/turnkeeper.cjs')
const folder = mkdtempSync(path.join(tmpdir(), 'turnkeeper-bench-'))
const inFolder = (name) => path.join(folder, name)
const capture = (cli) => path.join(root, `test/agent-cli/captures/${cli}/limit-5h.jsonl`)

function node(...args) {
  // Variables such as NODE_EXTRA_CA_CERTS slow every start, which would flatter the ratios.
  const result = spawnSync(process.execPath, args, {
    encoding: 'utf8',
    env: { HOME: inFolder(''), TURNKEEPER_HOME: inFolder('') },
  })
  if (result.status !== 0) throw new Error(result.stderr)
  return result
}

const peakMemory = (...args) => Number(node('-r', inFolder('peak.cjs'), bin, ...args).stderr) / 1024

const RECAP = ['recap', '--with', 'local']

/** Each shape takes a capture's lines, and gives the start, the part to repeat and the end. */
const SHAPES = {
  'many turns': (lines) => [[], lines, lines],
  'one turn': (lines) => {
    const call = lines.findIndex((line) => /"type":"(tool_use|function_call)"/.test(line))
    const result = lines.findIndex((line) => /"(tool_result|function_call_output)"/.test(line))
    const work = lines
      .slice(call, result + 1)
      .map((line) => line.replace(/"(content|output)":"/, `$&${'x'.repeat(100_000)}`))
    return [lines.slice(0, call), work, [...work, ...lines.slice(result + 1)]]
  },
}

function writeGigabyte(file, parts) {
  const [start, middle, end] = parts.map((lines) => lines.join(''))
  const block = Buffer.from(middle.repeat(Math.ceil((8 * MB) / middle.length)))
  writeFileSync(file, start)
  for (let size = 0; size < 1024 * MB; size += block.length) appendFileSync(file, block)
  appendFileSync(file, end)
}

async function startUp() {
  const times = await medians({
    bare: () => node(inFolder('empty.cjs')),
    version: () => node(bin, '--version'),
    json: () => node(bin, 'explain', '--json', capture('claude')),
    report: () => node(bin, 'explain', capture('claude')),
    recap: () => node(bin, ...RECAP, capture('claude')),
    brief: () => node(bin, 'brief', capture('claude')),
    due: () => node(bin, 'resume', '--due'),
    notify: () => node(bin, 'notify', '--test'),
  })
  report('--version / bare Node', times.version, times.bare)
  report('explain --json / bare Node', times.json, times.bare)
  report('explain / bare Node', times.report, times.bare)
  report('recap --with local / bare Node', times.recap, times.bare)
  report('brief / bare Node', times.brief, times.bare)
  report('resume --due, with no job / bare Node', times.due, times.bare)
  report('notify --test, to a command / bare Node', times.notify, times.bare)
}

async function scale(cli, shape) {
  const files = { small: capture(cli), large: inFolder('large.jsonl') }
  writeGigabyte(files.large, SHAPES[shape](readFileSync(files.small, 'utf8').split(/(?<=\n)/)))
  const [expected, found] = Object.values(files).map((file) => node(bin, 'explain', '--json', file))
  if (found.stdout !== expected.stdout) throw new Error(`${cli}, ${shape}: ${found.stdout}`)

  const onBoth = (job) => ({ small: () => job(files.small), large: () => job(files.large) })
  for (const command of [['explain'], RECAP, ['brief']]) {
    const label = `${cli}, ${command[0]}, 1 GB in ${shape} / small`
    const time = await medians(
      onBoth((file) => node(bin, ...command, file)),
      5,
    )
    const memory = await medians(
      onBoth((file) => peakMemory(...command, file)),
      3,
    )
    report(`${label}: time`, time.large, time.small)
    report(`${label}: memory`, memory.large, memory.small, 'MB')
  }
}

/** The CLI is a Node script that only prints, so all that differs is the cost of `run`. */
async function overhead(label, flags) {
  const cli = inFolder('codex')
  const script = `const line = Buffer.alloc(1024, 'x'); line[1023] = 10
    const block = Buffer.concat(Array(Math.min(process.argv.at(-1), 64)).fill(line))
    const { Readable } = require('node:stream')
    Readable.from(Array(process.argv.at(-1) * 1024 / block.length).fill(block)).pipe(process.stdout)`
  writeFileSync(cli, `#!${process.execPath}\n${script}`, { mode: 0o755 })

  const print = (kilobytes, ...wrapper) => {
    const command = [...wrapper, cli, 'exec', ...flags, kilobytes]
    const result = spawnSync('/bin/sh', ['-c', '"$@" | wc -c', 'sh', ...command], {
      env: { HOME: inFolder('') },
    })
    if (Number(result.stdout) !== kilobytes * 1024) throw new Error(`lost output: ${result.stderr}`)
    return result
  }
  const wrapper = [process.execPath, '-r', inFolder('peak.cjs'), bin, 'run', '--']
  for (const [size, kilobytes] of Object.entries({ '1 KB': 1, '256 MB': 256 * 1024 })) {
    const jobs = { bare: () => print(kilobytes), run: () => print(kilobytes, ...wrapper) }
    const time = await medians(jobs, 11)
    report(`run, ${size} ${label} / the bare CLI: time`, time.run, time.bare)
  }
  const peak = (kilobytes) => () => Number(print(kilobytes, ...wrapper).stderr) / 1024
  const memory = await medians(
    { small: peak(1), large: peak(256 * 1024), huge: peak(1024 * 1024) },
    3,
  )
  report(`run, 256 MB ${label} / 1 KB: memory`, memory.large, memory.small, 'MB')
  report(`run, 1 GB ${label} / 1 KB: memory`, memory.huge, memory.small, 'MB')
}

try {
  writeFileSync(inFolder('empty.cjs'), '')
  writeFileSync(
    inFolder('peak.cjs'),
    "process.on('exit', () => console.error(process.resourceUsage().maxRSS))",
  )
  writeFileSync(inFolder('settings.json'), JSON.stringify({ notify: { command: ['/bin/true'] } }))
  await startUp()
  await overhead('streamed', ['--json'])
  await overhead('held', [])
  for (const cli of ['claude', 'codex'])
    for (const shape of Object.keys(SHAPES)) await scale(cli, shape)
} finally {
  rmSync(folder, { recursive: true })
}
