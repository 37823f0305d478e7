// Writes api-report.md from the built declarations. With --check, fails if it is out of date.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { Extractor, ExtractorConfig } from '@microsoft/api-extractor'
import { entryPoints, root } from './project.js'

const manifest = path.join(root, 'package.json')
const target = path.join(root, 'api-report.md')

/** The text of one entry's report, and the types that it uses without exporting them. */
function reportOn(declarations) {
  const borrowed = new Set()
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
          'ae-forgotten-export': { logLevel: 'warning', addToApiReportFile: false },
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
    messageCallback: (message) => {
      if (message.messageId === 'ae-forgotten-export')
        borrowed.add(/"(\w+?)(_\d+)?"/.exec(message.text)[1])
      message.handled = message.logLevel !== 'error'
    },
  })
  if (!succeeded) throw new Error(`api-extractor failed on ${declarations}`)
  const report = readFileSync(path.join(folder, 'entry.api.md'), 'utf8')
  rmSync(folder, { recursive: true })
  return { text: report.slice(report.indexOf('```ts')), borrowed: [...borrowed] }
}

const namesIn = (text, pattern) => [...text.matchAll(pattern)].map(([, name]) => name)
const EXPORTED = /^export (?:type|interface) (\w+)/gm
const UNDOCUMENTED = /^\/\/ @public \(undocumented\)\nexport \w+ (\w+)/gm
const TAGS = /^ *\/\/ (@public|\(undocumented\))\n/gm

const { name } = JSON.parse(readFileSync(manifest, 'utf8'))
const entries = entryPoints().map(([subpath, { types }]) => ({
  entry: path.posix.join(name, subpath),
  ...reportOn(types),
}))

// An entry may use another's types without exporting them again.
const exported = entries.flatMap(({ text }) => namesIn(text, EXPORTED))
const problems = entries.flatMap(({ entry, text, borrowed }) => [
  ...namesIn(text, UNDOCUMENTED).map((name) => `${entry}: ${name} needs a doc comment.`),
  ...borrowed
    .filter((name) => !exported.includes(name))
    .map((name) => `${entry} uses ${name}, which no entry exports.`),
])

const sections = entries.map(({ entry, text }) => `## ${entry}\n\n${text.replace(TAGS, '')}`)
const report = ['# API report\n\nWritten by `npm run api`.\n', ...sections].join('\n')

if (!process.argv.includes('--check')) writeFileSync(target, report)
else if (readFileSync(target, 'utf8') !== report)
  problems.push('api-report.md is out of date: run `npm run build && npm run api`.')

for (const problem of problems) console.error(problem)
if (problems.length > 0) process.exitCode = 1
