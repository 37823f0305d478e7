// Writes api-report.md from the built declarations. With --check, fails if it is out of date.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { Extractor, ExtractorConfig } from '@microsoft/api-extractor'
import { root } from './project.js'

const manifest = path.join(root, 'package.json')
const target = path.join(root, 'api-report.md')

function reportOn(declarations, isCore) {
  const folder = mkdtempSync(path.join(tmpdir(), 'turnkeeper-api-'))
  const config = ExtractorConfig.prepare({
    packageJsonFullPath: manifest,
    configObject: {
      projectFolder: root,
      mainEntryPointFilePath: path.join(root, declarations),
      compiler: { tsconfigFilePath: path.join(root, 'tsconfig.json') },
      newlineKind: 'lf',
      messages: {
        extractorMessageReporting: {
          // Other entries use core's types without exporting them again.
          'ae-forgotten-export': { logLevel: isCore ? 'error' : 'none', addToApiReportFile: false },
          'ae-missing-release-tag': { logLevel: 'none' },
        },
      },
      apiReport: {
        enabled: true,
        reportFileName: 'entry',
        reportFolder: folder,
        reportTempFolder: path.join(folder, 'temp'),
      },
    },
  })
  const { succeeded } = Extractor.invoke(config, {
    localBuild: true,
    messageCallback: (message) => (message.handled = message.logLevel !== 'error'),
  })
  if (!succeeded) throw new Error(`api-extractor failed on ${declarations}`)
  const report = readFileSync(path.join(folder, 'entry.api.md'), 'utf8')
  rmSync(folder, { recursive: true })
  const bare = /^\/\/ @public \(undocumented\)\n(.*)/m.exec(report)
  if (bare) throw new Error(`This export needs a doc comment: ${bare[1]}`)
  return report.slice(report.indexOf('```ts')).replace(/^ *\/\/ (@public|\(undocumented\))\n/gm, '')
}

const { name, exports } = JSON.parse(readFileSync(manifest, 'utf8'))
const sections = Object.entries(exports).map(
  ([subpath, { types }]) =>
    `## ${path.posix.join(name, subpath)}\n\n${reportOn(types, subpath === '.')}`,
)
const report = ['# API report\n\nWritten by `npm run api`.\n', ...sections].join('\n')

if (!process.argv.includes('--check')) writeFileSync(target, report)
else if (readFileSync(target, 'utf8') !== report) {
  console.error('api-report.md is out of date: run `npm run build && npm run api`.')
  process.exitCode = 1
}
