// What it costs to import the library, and to run the resumer and a handover at two sizes.
import { execFileSync } from 'node:child_process'
import { defaultResumeSettings, endingOf, handoverBrief } from 'turnkeeper'
import { createResumer } from 'turnkeeper/ports'
import { fakeClock, memoryClaims, memoryStore } from 'turnkeeper/testing'
import { bundle } from '../../scripts/bundle.js'
import { root } from '../../scripts/project.js'
import { medians, report } from './measure.js'

const importing = (name) => () => {
  const code = `const start = performance.now(); await import('${name}'); console.log(performance.now() - start)`
  const args = ['--input-type=module', '--eval', code]
  return Number(execFileSync(process.execPath, args, { cwd: root, env: {} }))
}
const imports = await medians({
  core: importing('turnkeeper'),
  ports: importing('turnkeeper/ports'),
})
report('import turnkeeper / budget', imports.core, 100)
report('import turnkeeper/ports / budget', imports.ports, 100)

const stdin = { contents: "export { classifyStop } from 'turnkeeper'", resolveDir: root }
const { outputFiles } = await bundle({ stdin, write: false })
report('classifyStop alone, minified / budget', outputFiles[0].contents.length / 1000, 60, 'KB')

/** Microseconds for each agent to stop, wait and be resumed. They share ten models. */
const resuming = (agents) => async () => {
  const clock = fakeClock()
  let sent = 0
  const resumer = createResumer({
    clock,
    store: memoryStore(),
    claim: memoryClaims(),
    host: { look: async () => ({ status: 'idle', since: 'nothing' }), send: async () => sent++ },
    display: { notify() {}, warn() {} },
    settings: () => ({ ...defaultResumeSettings, automatic: true }),
  })
  const start = performance.now()
  for (let count = 0; count < agents; count++) {
    const failure = { text: `Rate limit reached. Try again in ${1 + (count % 50)}s.` }
    const at = clock.now()
    const ending = endingOf({
      items: [],
      outcome: { kind: 'failed', failure },
      endedAt: at,
      zone: 'UTC',
    })
    const end = { id: '1', at, ending, provider: 'acme', model: String(count % 10), account: '' }
    await resumer.tell(String(count), { kind: 'ended', end })
  }
  await clock.advance(3_600_000)
  if (sent !== agents) throw new Error(`${sent} of ${agents} were resumed`)
  return ((performance.now() - start) * 1000) / agents
}
const each = await medians({ usual: resuming(100), large: resuming(1000) }, 5)
report('stop and resume, each of 1,000 agents / of 100', each.large, each.usual, 'µs')

const briefing = (exchanges) => {
  const items = Array.from({ length: exchanges }, (_, count) => [
    { kind: 'user', text: `Fix test ${count}. `.repeat(20) },
    { kind: 'tool', name: 'edit', status: 'completed', files: [`src/${count}.ts`] },
    { kind: 'assistant', text: 'It passes now. '.repeat(50) },
  ]).flat()
  return () => handoverBrief({ provider: 'acme', items, commands: [] })
}
const brief = await medians({ usual: briefing(50), large: briefing(500) })
report('handover brief of 500 exchanges / of 50', brief.large, brief.usual)
