import { jsonIn } from '../../../core/index.ts'
import type { ProcessOutput } from '../../node/index.ts'
import type { Answer } from './recipe.ts'

/** The JSON on each line, without the noise between. A verbose Claude prints all in one array. */
export const eventsIn = ({ stdout }: ProcessOutput): readonly unknown[] =>
  stdout
    .split('\n')
    .filter((line) => /^[{[]/.test(line))
    .flatMap(jsonIn)

/** The first two numbers that `--version` printed. */
export const versionIn = ({ stdout }: ProcessOutput): readonly [number, number] => {
  const [, major = 0, minor = 0] = /(\d{1,4})\.(\d{1,4})\./.exec(stdout) ?? []
  return [Number(major), Number(minor)]
}

const REJECTED =
  /(?:unknown|unexpected|unrecognized) (?:option|argument|flag|field|config)|loading config/i

/** A run that reported neither text nor an error. No flag is ever dropped to make one work. */
export const unanswered = ({ code, stderr }: ProcessOutput): Answer => {
  if (code === 0) return { kind: 'unreadable' }
  const lines = stderr.trim().split('\n')
  const rejection = lines.find((line) => REJECTED.test(line))
  if (rejection) return { kind: 'unsafe', detail: `this version rejects a safeguard: ${rejection}` }
  return { kind: 'refused', failure: { text: lines.slice(-3).join(' ') || 'it ended in silence' } }
}
