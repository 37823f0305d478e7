// The packages as a user gets them, installed outside the checkout.
import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { publint } from 'publint'
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest'
import { compiler, root } from '../../scripts/project.js'
import { sandbox } from './cli/support/ask.ts'
import { commandsWith } from './cli/support/commands.js'
import { subscribe, using } from './cli/support/plan.js'
import { inTurn, limited, runs, says } from './cli/support/provider.js'
import { compile } from '../paseo/stand-in/compiler.js'

/** CI names a Node 24 here as well. */
const NODES = [process.execPath, process.env.PI_NODE].filter(Boolean)
const LIMIT = 'Usage limit reached. Try again in 2 hours.'

const run = async (cwd, ...command) => (await commandsWith({ cwd }).run(...command)).trim()

function newProject() {
  const folder = fs.mkdtempSync(path.join(tmpdir(), 'turnkeeper-consumer-'))
  onTestFinished(() => fs.rmSync(folder, { recursive: true }))
  fs.writeFileSync(path.join(folder, 'package.json'), '{ "type": "module" }')
  return folder
}

/** Tarballs come from a fresh clone, so that nothing uncommitted or left from a build can help. */
const clone = fs.mkdtempSync(path.join(tmpdir(), 'turnkeeper-clone-'))
beforeAll(async () => {
  await run(clone, 'git', 'clone', root, '.')
  await run(clone, 'npm', 'ci')
  return () => fs.rmSync(clone, { recursive: true })
}, 300_000)

async function tarballOf(workspace, project) {
  await run(path.join(clone, workspace), 'npm', 'pack', '--pack-destination', project)
  const tarball = fs.readdirSync(project).find((file) => file.endsWith('.tgz'))
  return path.join(project, tarball)
}

async function expectToRun(project, code, output) {
  fs.writeFileSync(path.join(project, 'main.ts'), code)
  const types = ['--typeRoots', path.join(root, 'node_modules/@types'), '--types', 'node']
  await run(
    project,
    process.execPath,
    compiler,
    '--strict',
    '--module',
    'nodenext',
    ...types,
    'main.ts',
  )
  for (const node of NODES) expect(await run(project, node, 'main.js')).toBe(output)
}

async function expectCleanManifests(file) {
  const tarball = new Uint8Array(fs.readFileSync(file)).buffer
  const { messages } = await publint({ pack: { tarball }, level: 'warning' })
  // OpenCode loads our folder for it as a package of its own, so that one's `exports` do count.
  const isForOpenCode = ({ code, args }) =>
    code.startsWith('NESTED') && JSON.stringify(args).includes('adapters/opencode/dist')
  expect(messages.filter((message) => !isForOpenCode(message))).toEqual([])
}

async function expectSoundPackage(tarball) {
  await expectCleanManifests(tarball)
  await run(root, 'npx', 'attw', '--profile', 'esm-only', '--no-definitely-typed', tarball)
}

/** The real Claude Code is set up, resumed after a limit, paused by a guard, and resumed by hand. */
async function expectCommandToWork(project) {
  const box = await sandbox('claude')
  subscribe(box)
  const replies = inTurn(
    (...args) => limited(Date.now() + 1000)(...args),
    using({ percent: 93, resetsAt: Date.now() + 3_600_000 }, runs('true')),
    says('Done.'),
  )
  // Requests without tools only make up a title.
  box.provider.reply = (response, request) =>
    (request.tools.length > 0 ? replies : says('Title'))(response, request)
  const user = commandsWith({ env: box.env, cwd: box.home })
  const turnkeeper = (...args) => user.run(`${project}/node_modules/.bin/turnkeeper`, ...args)

  expect(await turnkeeper('setup', 'claude')).toMatch(/^Claude Code [\d.]+: installed/)
  const job = turnkeeper(
    'run',
    '--reserve=10',
    '--',
    'claude',
    '-p',
    '--allowedTools=Bash',
    '--model=haiku',
    'Port the tests',
  )
  // If the test fails first, the job is ended, which is no further failure.
  const ended = job.catch(() => {})
  onTestFinished(async () => void (job.child.kill() && (await ended)))
  const paused = /^claude +5h \S+ 93%[^]*^(\w+) .* run +waiting .*Port the tests/m
  const [, id] = await vi.waitUntil(async () => paused.exec(await turnkeeper('status')), {
    timeout: 90_000,
    interval: 500,
  })
  await turnkeeper('resume', id)
  expect(await job).toBe('Done.\n')
}

test.for(['tarball', 'git URL'])('the library and the command install from a %s', async (route) => {
  const project = newProject()
  const source = route === 'tarball' ? await tarballOf('.', project) : `git+${pathToFileURL(root)}`
  if (route === 'tarball') await expectSoundPackage(source)
  await run(project, 'npm', 'install', '--allow-git=all', source)

  const code = `
    import { classifyStop } from 'turnkeeper'
    import { cliCompletion } from 'turnkeeper/agent-cli'
    import { fileStore } from 'turnkeeper/node'
    import { createResumer } from 'turnkeeper/ports'
    import { fakeClock } from 'turnkeeper/testing'
    const stop = classifyStop({ channel: 'error', text: '${LIMIT}', observedAt: 0, zone: 'UTC' })
    const at: number | undefined = stop?.reset?.at
    console.log(at, ...[cliCompletion, fileStore, createResumer, fakeClock].map(({ name }) => name))`
  await expectToRun(project, code, '7200000 cliCompletion fileStore createResumer fakeClock')

  const required = `[require('turnkeeper/ports').createTurnkeeper.name, require('turnkeeper/package.json').name].join()`
  for (const node of NODES)
    expect(await run(project, node, '--input-type=commonjs', '-p', required)).toBe(
      'createTurnkeeper,turnkeeper',
    )

  fs.writeFileSync(path.join(project, 'error.txt'), LIMIT)
  for (const node of NODES) {
    const json = await run(
      project,
      node,
      'node_modules/.bin/turnkeeper',
      'explain',
      '--json',
      'error.txt',
    )
    expect(JSON.parse(json)).toMatchObject({ kind: 'stopped', stop: { kind: 'limit' } })
  }
  await expectCommandToWork(project)
  const installed = fs.readdirSync(path.join(project, 'node_modules'))
  expect(
    installed.filter((name) => /esbuild|date-fns|react|earendil|zod|typescript/.test(name)),
  ).toEqual([])
})

test.for([
  ['agent-cli', 'readTranscript'],
  ['node', 'fileStore'],
])('the %s adapter installs from its own tarball', async ([adapter, name]) => {
  const project = newProject()
  const tarball = await tarballOf(`adapters/${adapter}`, project)
  await expectSoundPackage(tarball)
  await run(project, 'npm', 'install', tarball)
  const code = `import { ${name} } from 'turnkeeper-${adapter}'\nconsole.log(${name}.name)`
  await expectToRun(project, code, name)
})

async function expectPaseoPlugin(folder) {
  const { manifest, server, client } = await compile(folder)
  expect(manifest.id).toBe('turnkeeper')
  expect(server).toContain('agent.turn.after')
  expect(client).toContain('addComposerPill')
  return manifest
}

test('the Paseo plugin installs from its own tarball, with nothing to build', async () => {
  const project = newProject()
  const tarball = await tarballOf('adapters/paseo', project)
  await expectCleanManifests(tarball)
  await run(project, 'npm', 'install', '--ignore-scripts', tarball)
  const manifest = await expectPaseoPlugin(path.join(project, 'node_modules/turnkeeper-paseo/dist'))
  expect(manifest.build).toBeUndefined()
})

test('the Paseo plugin is built by its manifest, from a fresh clone', async () => {
  const project = newProject()
  await run(project, 'git', 'clone', root, 'staged')
  const plugin = (checkout) => path.join(project, checkout, 'adapters/paseo/plugin')
  const { build } = JSON.parse(fs.readFileSync(path.join(plugin('staged'), 'paseo-plugin.json')))
  for (const command of build) await run(plugin('staged'), ...command)
  // Paseo moves the folder after the build.
  fs.renameSync(path.join(project, 'staged'), path.join(project, 'installed'))
  await expectPaseoPlugin(plugin('installed'))
})
