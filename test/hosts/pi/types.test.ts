import path from 'node:path'
import ts from 'typescript'
import { expect, test } from 'vitest'

const root = path.resolve(import.meta.dirname, '../../..')
const contract = path.join(root, 'test/hosts/pi/fixture/contract.ts')
const ours = path.join(root, 'adapters/pi/pi.ts')

const { config } = ts.readConfigFile(path.join(root, 'tsconfig.json'), ts.sys.readFile)
const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, root)
const host = ts.createCompilerHost(options)
const parsed = new Map()

/** The contract's lines that fail to compile, once `from` in our types has become `to`. */
function broken(from = '', to = '') {
  const getSourceFile = (file, version) => {
    if (path.resolve(file) === ours)
      return ts.createSourceFile(file, host.readFile(file).replace(from, to), version)
    if (!parsed.has(file)) parsed.set(file, host.getSourceFile(file, version))
    return parsed.get(file)
  }
  const program = ts.createProgram([contract], options, { ...host, getSourceFile })
  const source = program.getSourceFile(contract)
  const lines = source.text.split('\n')
  return program
    .getSemanticDiagnostics(source)
    .map(({ start }) => lines[source.getLineAndCharacterOfPosition(start).line].trim())
}

test('our types for pi agree with pi’s own', () => {
  expect(broken()).toEqual([])
})

test.for([
  ['an event that pi lacks', 'ui_prompt_end:', 'ui_prompt_over:', /^events/],
  ['a reason that we miss', "'startup' | ", '', /^events/],
  ['a renamed optional field', 'errorMessage?', 'error?', /^reply/],
  ['an argument that pi refuses', "deliverAs: 'followUp'", "deliverAs: 'later'", /^api/],
  ['a result that may be missing', 'File(): string | undefined', 'File(): string', /^session/],
])('the check fails on %s', ([, from, to, line]) => {
  expect(broken(from, to)).toContainEqual(expect.stringMatching(line))
})
