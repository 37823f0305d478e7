import { existsSync } from 'node:fs'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'
import { chromium } from 'playwright-core'
import { afterAll, expect, onTestFinished } from 'vitest'
import { plugin } from '../../paseo/scene.ts'

const executablePath = process.env.PATH.split(path.delimiter)
  .flatMap((folder) => ['chromium', 'chromium-browser'].map((name) => path.join(folder, name)))
  .find(existsSync)
if (!executablePath) throw new Error('These tests need `chromium` on the PATH.')

const browser = await chromium.launch({ executablePath })
afterAll(() => browser.close())

const { outputFiles } = await build({
  entryPoints: [fileURLToPath(new URL('page.tsx', import.meta.url))],
  bundle: true,
  jsx: 'automatic',
  define: { global: 'window' },
  write: false,
})

const VIEWPORTS = { phone: { width: 360, height: 640 }, desktop: { width: 900, height: 700 } }

export const LOOKS = ['light', 'dark'].flatMap((scheme) =>
  ['phone', 'desktop'].map((device) => [scheme, device]),
)

/** Opens an app on one agent's chat. Any error or React warning in the page fails the test. */
export async function openPage(
  daemon,
  agent,
  scheme = 'light',
  device = 'desktop',
  timezoneId = 'UTC',
) {
  const page = await browser.newPage({
    viewport: VIEWPORTS[device],
    locale: 'en-US',
    timezoneId,
    offline: true,
  })
  const problems = []
  page.on('pageerror', ({ message }) => problems.push(message))
  page.on('console', (line) => line.type() === 'error' && problems.push(line.text()))
  onTestFinished(async () => {
    await page.close()
    expect(problems).toEqual([])
  })

  const push = (index, event) =>
    page.evaluate((args) => window.push(...args), [index, event]).catch(() => {})
  const socket = {
    ...daemon.socket,
    subscribe: (name, input, index) =>
      void daemon.socket.subscribe(name, input, (event) => push(index, event)),
  }
  await page.exposeFunction('daemon', async (name, ...args) => {
    try {
      return { value: await socket[name](...args) }
    } catch ({ message }) {
      return { error: message }
    }
  })

  const chat = () => ({ id: agent.id, rows: agent.rows })
  await page.clock.setFixedTime(daemon.clock.now())
  await page.setContent('<!doctype html><body style="margin: 0">')
  await page.addScriptTag({ content: outputFiles[0].text })
  await page.evaluate((args) => window.openApp(...args), [plugin.client, scheme, chat()])

  return Object.assign(page, {
    button: (name) => page.getByRole('button', { name, exact: typeof name === 'string' }),
    sees: (text) => page.getByText(text).first().waitFor(),
    dismiss: () => page.evaluate(() => window.dismiss()),
    /** Whether the whole of a button can be pressed with no scrolling. */
    isInView: (name) =>
      page.button(name).evaluate((button) => {
        const { x, width, top, bottom } = button.getBoundingClientRect()
        return [top + 1, bottom - 1].every((y) =>
          button.contains(document.elementFromPoint(x + width / 2, y)),
        )
      }),
    showRows: () => page.evaluate((next) => window.showAgent(next), chat()),

    /** Checks that all fits, and suits a thumb. With SCREENSHOTS set to a folder, saves a picture. */
    async look(name) {
      const widest = await page.evaluate(() =>
        Math.max(
          ...[...document.querySelectorAll('body *')].map(
            (each) => each.getBoundingClientRect().right,
          ),
        ),
      )
      expect(widest).toBeLessThanOrEqual(VIEWPORTS[device].width)
      const misfits = await page.evaluate(() => {
        const all = (selector) => [...document.querySelectorAll(selector)]
        const cut = all('[data-label]').filter((each) => each.scrollWidth > each.clientWidth)
        const small = all(
          ':is([role=button], [role=radio], [role=checkbox]):not([data-host])',
        ).filter((each) => Math.min(each.offsetWidth, each.offsetHeight) < 44)
        return [...cut, ...small].map(({ textContent }) => textContent)
      })
      expect(misfits).toEqual([])
      const folder = process.env.SCREENSHOTS
      if (folder)
        await page.screenshot({ path: path.join(folder, `paseo-${name}-${scheme}-${device}.png`) })
    },
  })
}
