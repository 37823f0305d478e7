// Compiles and runs every TypeScript sample in the manual, against the built package. A sample that
// begins `// name.ts` can be imported by others, and a `text` block after one is its output.
import { execFileSync } from 'node:child_process'
import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { compiler, root } from '../../scripts/project.js'

const pages = ['.', 'docs', 'property-tests'].flatMap((folder) =>
  fs
    .readdirSync(path.join(root, folder))
    .filter((file) => file.endsWith('.md') && file !== 'api-report.md')
    .map((file) => path.join(folder, file)),
)
const textOf = (page) => fs.readFileSync(path.join(root, page), 'utf8')

describe.for([
  ['the manual', pages],
  ['programs written for 0.1.0', ['test/docs/earlier/0.1.0.md']],
])('%s', ([, sources]) => {
  const samples = sources.flatMap((page) =>
    [...textOf(page).matchAll(/^```ts\n(.*?)^```\n(?:\n```text\n(.*?)^```)?/gms)].map(
      ([, code, output = ''], index) => ({
        name: /^\/\/ (\w+)\.ts\n/.exec(code)?.[1] ?? `${path.basename(page, '.md')}-${index + 1}`,
        code,
        output,
      }),
    ),
  )

  const project = fs.mkdtempSync(path.join(tmpdir(), 'turnkeeper-samples-'))
  const node = (...args) => execFileSync(process.execPath, args, { cwd: project, encoding: 'utf8' })

  beforeAll(() => {
    fs.mkdirSync(path.join(project, 'node_modules'))
    fs.symlinkSync(root, path.join(project, 'node_modules/turnkeeper'))
    fs.symlinkSync(
      path.join(root, 'node_modules/@types'),
      path.join(project, 'node_modules/@types'),
    )
    fs.writeFileSync(path.join(project, 'package.json'), '{ "type": "module" }')
    for (const { name, code } of samples) fs.writeFileSync(path.join(project, `${name}.ts`), code)

    const flags = ['--strict', '--module', 'nodenext', '--types', 'node', '--skipLibCheck']
    try {
      node(compiler, ...flags, ...samples.map(({ name }) => `${name}.ts`))
    } catch (error) {
      throw new Error(error.stdout, { cause: error })
    }
  })
  afterAll(() => fs.rmSync(project, { recursive: true }))

  test.for(samples)('the sample $name prints what the manual says', ({ name, output }) => {
    expect(node(`${name}.js`)).toBe(output)
  })
})

/** The anchors that GitHub gives a page's headings. */
const anchorsOf = (page) =>
  [...textOf(page).matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  )

test('every link to a section leads to a heading', () => {
  const broken = pages.flatMap((page) =>
    [...textOf(page).matchAll(/]\((?!https:)([^)#]*)#([^)]+)/g)]
      .filter(
        ([, to, anchor]) => !anchorsOf(to ? path.join(page, '..', to) : page).includes(anchor),
      )
      .map(([link]) => `${page}: ${link}`),
  )
  expect(broken).toEqual([])
})

test('every link between pages leads to a file', () => {
  const links = pages.flatMap((page) =>
    [...textOf(page).matchAll(/]\((?!https:|#)([^)#]+)/g)].map(([, to]) =>
      path.join(page, '..', to),
    ),
  )
  expect(links.length).toBeGreaterThan(10)
  expect(links.filter((link) => !fs.existsSync(path.join(root, link)))).toEqual([])
})
