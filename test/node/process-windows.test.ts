import { expect, test } from 'vitest'
import { descendantsIn } from '../../adapters/node/process-windows.ts'

const START = Date.UTC(2027, 0, 4)
const fileTime = (seconds: number) =>
  BigInt(START + seconds * 1000 - Date.UTC(1601, 0, 1)) * 10_000n

const LISTING = [
  [11, 10, 1, 'a tool'],
  [12, 11, 30, 'its child, born after the CLI had exited'],
  [13, 10, -60, 'the orphan of an earlier process with the id of the CLI'],
  [14, 11, 0.5, 'the orphan of an earlier process with the id of the tool'],
  [15, 10, 20, 'the child of a later process with the id of the CLI'],
  [16, 10, 2, 'opencode serve --service'],
  [17, 16, 3, 'a child of the service'],
  [18, 1, 4, 'a stranger'],
]
  .map(([pid, parent, born, line]) => `${pid} ${parent} ${fileTime(born)} ${line}\r\n`)
  .join('')

const cli = { pid: 10, from: START, until: START + 10_000 }

test('a process that only shares an id with a parent is not of the family', () => {
  expect(descendantsIn(LISTING, cli)).toEqual([11, 16, 12, 17])
})

test('a shared service is spared, with its children', () => {
  expect(descendantsIn(LISTING, cli, 'serve --service')).toEqual([11, 12])
})
