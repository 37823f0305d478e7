// What docs/architecture.md says of imports.
import { readdirSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { ESLint } from 'eslint'
import typescript from 'typescript'
import ts from 'typescript-eslint'
import { expect, test } from 'vitest'
import { inAdapters, root } from '../../scripts/project.js'

const eslint = new ESLint({
  cwd: root,
  overrideConfig: ts.configs.disableTypeChecked,
  ruleFilter: ({ ruleId }) => ruleId.startsWith('no-restricted-'),
})

test.for([
  ['pi', `import '../../core/public.ts'`, true],
  ['pi', `import '../../ports/host.ts'`, true],
  ['paseo', `import '../node/index.ts'`, true],
  ['pi', `await import('./keeper.ts')`, true],
  ['pi', `import '../../core/index.ts'`, false],
  ['pi', `import './../../core/index.ts'`, false],
  ['pi', `await import('../../core/index.ts')`, false],
  ['pi', `type Wait = import('../../core/resume/state.ts').Wait`, false],
  ['paseo', `export * from '../../core/host.ts'`, false],
  ['terminal', `import '../node/store.ts'`, false],
  ['terminal', `import '../pi/index.ts'`, false],
  ['agent-cli', `import '../../ports/driving/timers.ts'`, false],
  ['node', `import '../../core/index.ts'`, false],
  ['pi', `state.phase.kind`, false],
  ['paseo', `const { phase: now } = state`, false],
  ['terminal', `state['phase']`, false],
])('in %s, lint allows %s: %s', async ([adapter, code, allowed]) => {
  const [{ messages }] = await eslint.lintText(code, { filePath: `adapters/${adapter}/any.ts` })
  expect(messages.filter(({ fatal }) => fatal)).toEqual([])
  expect(messages.length === 0).toBe(allowed)
})

/** The packages that an adapter imports. One that ships modules carries ours, and their imports. */
function packagesOf(folder, shipsModules) {
  const sources = readdirSync(folder, { recursive: true }).filter(
    (file) => /\.tsx?$/.test(file) && !/\b(dist|node_modules)\b/.test(file),
  )
  const files = new Set(sources.map((file) => path.join(folder, file)))
  const packages = new Set()
  for (const file of files)
    for (const { fileName } of typescript.preProcessFile(readFileSync(file, 'utf8'))
      .importedFiles) {
      if (!/^(\.|node:)/.test(fileName)) packages.add(/^(@[^/]+\/)?[^/]+/.exec(fileName)[0])
      else if (shipsModules && fileName.startsWith('.')) files.add(path.join(file, '..', fileName))
    }
  return [...packages]
}

test.for(inAdapters('package.json').map((file) => path.relative(root, file)))(
  '%s declares what the adapter imports',
  (file) => {
    const manifest = JSON.parse(readFileSync(path.join(root, file), 'utf8'))
    const { exports, dependencies, devDependencies, peerDependencies } = manifest
    const declared = { ...dependencies, ...peerDependencies, ...(!exports && devDependencies) }
    const imported = packagesOf(path.join(root, file, '..'), exports !== undefined)
    expect(imported.filter((name) => !(name in declared))).toEqual([])
  },
)
