import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { read } from './stop-evidence.ts'

// What real pi handed to an extension, for each error of a scripted provider.
const captures = readFileSync(new URL('stop-pi-errors.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line))

test.each(captures)('$name is $kind', ({ kind, resetAt, ...evidence }) => {
  const stop = read(evidence.text, evidence)
  expect({ kind: stop?.kind, resetAt: stop?.reset?.at ?? null }).toEqual({ kind, resetAt })
})
