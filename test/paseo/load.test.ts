import { readFileSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { transformSync } from 'esbuild'
import ts from 'typescript'
import { expect, test } from 'vitest'
import { plugin, scene } from './scene.ts'
import { BUILT, compile } from './stand-in/compiler.js'
import { runEntry } from './stand-in/sdk.js'

test('the built folder loads on both sides, and leaves nothing behind', async () => {
  const { daemon, connect, limited } = await scene({ resume: { automatic: true } })
  const app = await connect()
  const agent = await limited()
  expect(plugin.manifest).toMatchObject({ id: 'turnkeeper', requirements: { paseo: '>=0.16.0' } })
  const parts = [app.renderers, app.screens, app.sidebar, app.settingsScreens, app.commands]
  expect(parts.flat()).toHaveLength(7)
  expect(app.allPillsOf(agent)).toHaveLength(2)

  app.close()
  await daemon.disable()
  expect(parts.flat()).toEqual([])
  expect(app.allPillsOf(agent)).toEqual([])
  expect(daemon.clock.timers.size).toBe(0)
  expect(daemon.log).toEqual([])
})

test('the folder for npm is the same plugin, with nothing to build', async () => {
  const packed = await compile(path.join(BUILT, '../dist'))
  expect(plugin.manifest.build).toHaveLength(2)
  expect(packed.manifest).toEqual({ ...plugin.manifest, build: undefined })
  expect(packed.server).toHaveLength(plugin.server.length)
})

test.for([
  ['server', "import '../core/index.ts'", 'outside server/'],
  ['server', "import 'react'", 'no module react'],
  ['server', "import 'io-ts'", 'no module io-ts'],
  ['client', "import 'node:fs'", 'no module node:fs'],
  ['client', "import './server/dist/bundle.js'", 'outside client/'],
  ['server', 'export default () => () => {}', 'must export a function'],
  ['server', 'export default async function start() {}', 'must return its cleanup'],
])('the stand-in refuses a %s entry of “%s”', async ([side, entry, problem]) => {
  const spoil = (folder) => writeFileSync(path.join(folder, `index.${side}.ts`), entry)
  const load = async () => runEntry((await compile(BUILT, spoil))[side], {})
  await expect(load()).rejects.toThrow(problem)
})

/** The syntax in some code that Hermes gets wrong when it evaluates a string. */
function hazardsIn(code) {
  const found = []
  const visit = (node, inLoop) => {
    if (ts.isClassLike(node)) found.push('class')
    if (inLoop && ts.isFunctionLike(node)) found.push('closure in a loop')
    ts.forEachChild(node, (child) => visit(child, inLoop || ts.isIterationStatement(node, false)))
  }
  visit(ts.createSourceFile('code.js', code, ts.ScriptTarget.Latest), false)
  return found
}

test('the client suits a phone: small, with no classes, loop closures, zones or late built-ins', () => {
  const shipped = readFileSync(path.join(BUILT, 'client/dist/bundle.js'), 'utf8')
  expect(hazardsIn('class A {}; for (const a of b) c(() => a)')).toHaveLength(2)
  expect(hazardsIn(shipped)).toEqual([])
  expect(shipped).not.toMatch(
    /Intl|timeZone|structuredClone|\.(toSorted|toReversed|findLast|at|replaceAll|hasOwn)\(/,
  )
  expect(transformSync(plugin.client, { minify: true }).code.length).toBeLessThan(60_000)
})
