// `status`, `resume` and `cancel` as whole processes, among thousands of old sessions.
import { execFileSync, spawnSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { mkdirSync, mkdtempSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { root } from '../../scripts/project.js'
import { medians, report } from './measure.js'

const RECENT = 20
const bin = path.join(root, 'adapters/terminal/dist/turnkeeper.cjs')
const folder = mkdtempSync(path.join(tmpdir(), 'turnkeeper-bench-'))
const capture = (cli) => path.join(root, `test/agent-cli/captures/${cli}/limit-5h.jsonl`)

const PLACES = {
  claude: (group) => `.claude/projects/-project-${group}/${randomUUID()}.jsonl`,
  codex: (group) =>
    `.codex/sessions/2026/01/${group}/rollout-2026-01-01T00-00-00-${randomUUID()}.jsonl`,
}

/** A home with sessions of both CLIs, in 30 projects and days. */
function homeWith(old) {
  const home = path.join(folder, String(old))
  for (const [cli, place] of Object.entries(PLACES)) {
    const text = readFileSync(capture(cli))
    for (let count = 0; count < (old + RECENT) / 2; count++) {
      const file = path.join(home, place(count % 30))
      mkdirSync(path.dirname(file), { recursive: true })
      writeFileSync(file, text)
      if (count >= RECENT / 2) utimesSync(file, 1, 1)
    }
  }
  return home
}

const run = (HOME, ...args) =>
  execFileSync(process.execPath, [bin, ...args], { env: { HOME }, encoding: 'utf8' })

/** With nobody to ask, finding and reading the session is all that either command does. */
function find(command, { home, id }) {
  const { stderr } = spawnSync(process.execPath, [bin, command, id], { env: { HOME: home } })
  if (!stderr.includes('codex in')) throw new Error(String(stderr))
}

try {
  const [few, many] = [homeWith(2000), homeWith(20_000)]
  const [inFew, inMany] = [few, many].map((home) => {
    const agents = JSON.parse(run(home, 'status', '--json'))
    if (agents.length !== RECENT) throw new Error('wrong rows')
    return { home, id: agents.find(({ host }) => host === 'codex').id }
  })
  const time = await medians({
    explain: () => run(few, 'explain', capture('claude')),
    few: () => run(few, 'status'),
    many: () => run(many, 'status'),
  })
  report('status, 2,000 old and 20 recent sessions / explain', time.few, time.explain)
  report('status, 20,000 old / 2,000 old', time.many, time.few)
  for (const command of ['resume', 'cancel']) {
    const own = await medians(
      { few: () => find(command, inFew), many: () => find(command, inMany) },
      5,
    )
    report(`${command}, 20,000 old / 2,000 old`, own.many, own.few)
  }
} finally {
  rmSync(folder, { recursive: true })
}
