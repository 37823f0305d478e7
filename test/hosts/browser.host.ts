// The built package in real Chromium, as a bundler takes it there.
import { execFileSync } from 'node:child_process'
import { build } from 'esbuild'
import { chromium } from 'playwright-core'
import { expect, onTestFinished, test } from 'vitest'
import { root } from '../../scripts/project.js'

const contents = `
  import { defaultResumeSettings } from 'turnkeeper'
  import { eventText } from 'turnkeeper/host'
  import { createTurnkeeper } from 'turnkeeper/ports'
  import { fakeClock } from 'turnkeeper/testing'

  globalThis.play = async () => {
    const [clock, lines] = [fakeClock(), []]
    const engine = createTurnkeeper({
      clock,
      settings: () => ({ ...defaultResumeSettings, automatic: true }),
      host: {
        look: async () => ({ status: 'idle', since: 'nothing' }),
        send: async (_, text) => lines.push('sent ' + text),
      },
    })
    engine.subscribe((event) => lines.push(eventText(event)))
    const failure = { text: 'Usage limit reached. Resets at 2pm (Europe/Paris).' }
    const turn = { items: [], outcome: { kind: 'failed', failure }, endedAt: clock.now(), zone: 'UTC' }
    await engine.turnEnded('a', '1', { account: '', provider: 'p', model: 'm' }, turn)
    await clock.advance(7_200_000)
    return lines.filter(Boolean)
  }`

test('core, the ports and the fakes wait for a limit and resume in a browser', async () => {
  const bundled = await build({ stdin: { contents, resolveDir: root }, bundle: true, write: false })
  const executablePath = execFileSync('sh', [
    '-c',
    'command -v chromium || command -v chromium-browser',
  ])
  const browser = await chromium.launch({ executablePath: String(executablePath).trim() })
  onTestFinished(() => browser.close())
  const page = await browser.newPage({ offline: true })
  await page.addScriptTag({ content: bundled.outputFiles[0].text })
  expect(await page.evaluate('play()')).toEqual([
    '◦ limit hit · resume 13:01',
    'sent ▶ resuming after limit reset',
    '▶ resumed',
  ])
})
