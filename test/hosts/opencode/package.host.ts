import { execFileSync, spawnSync } from 'node:child_process'
import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'

test('the plugin is 400 lines at most, and type-checks against the packed tarball and OpenCode’s types alone', () => {
  const cwd = fs.mkdtempSync(path.join(tmpdir(), 'turnkeeper-test-'))
  onTestFinished(() => fs.rmSync(cwd, { recursive: true }))
  execFileSync('npm', ['pack', '--ignore-scripts', '--pack-destination', cwd], { stdio: 'ignore' })
  const unpack = 'tar xzf turnkeeper-*.tgz && mkdir -p node_modules/@types'
  execFileSync('sh', ['-c', `${unpack} && mv package node_modules/turnkeeper`], { cwd })
  const { dependencies } = JSON.parse(fs.readFileSync('package.json', 'utf8'))
  const types = ['@types/node', '@opencode', '@opencode-ai', 'solid-js']
  for (const name of [...Object.keys(dependencies), ...types])
    fs.symlinkSync(path.resolve('node_modules', name), path.join(cwd, 'node_modules', name))

  const sources = fs.readdirSync('adapters/opencode').filter((name) => name.endsWith('.ts'))
  for (const name of sources) fs.copyFileSync(`adapters/opencode/${name}`, path.join(cwd, name))
  const text = sources.map((name) => fs.readFileSync(path.join(cwd, name), 'utf8')).join('')
  expect(text.match(/\n/g).length).toBeLessThanOrEqual(400)
  fs.writeFileSync(path.join(cwd, 'package.json'), '{"type":"module"}')
  const flags =
    '--noEmit --strict --skipLibCheck --allowImportingTsExtensions --module nodenext --types node'
  const tsc = [path.resolve('node_modules/typescript/bin/tsc'), ...flags.split(' '), ...sources]
  const checked = spawnSync(process.execPath, tsc, { cwd, encoding: 'utf8' })
  expect(checked).toMatchObject({ stdout: '', status: 0 })
})
