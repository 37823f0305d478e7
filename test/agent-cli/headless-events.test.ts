import { expect, test } from 'vitest'
import { printingEvents, readEvents } from '../../adapters/agent-cli/claude/headless-events.ts'
import { readCommandLine } from '../../adapters/agent-cli/headless/command-line.ts'

const lineOf = (...args) => readCommandLine(args, { one: '--output-format', none: '-p --verbose' })
const [INIT, RESULT] = ['{"type":"system"}', '{"type":"result","result":"Zażółć"}']

const read = (args, ...lines) => {
  const heard = []
  const reader = readEvents(lineOf(...args), (usage) => heard.push(usage))
  for (const byte of Buffer.from(`${lines.join('\n')}\n`)) reader.write(Buffer.of(byte))
  return { heard, printed: reader.printed() }
}

test.each([
  [[], RESULT, 'Zażółć\n'],
  [[], '{"type":"result","errors":["Out of turns"]}', 'Error: Out of turns\n'],
  [[], 'Not an event', 'Not an event\n'],
  [['--output-format', 'json'], RESULT, `${RESULT}\n`],
  [['--output-format=json', '--verbose'], RESULT, `[${INIT},${RESULT}]\n`],
])('events are printed again as %j asks: %s', (args, last, printed) => {
  expect(read(args, INIT, last).printed).toBe(printed)
})

test('a paid reply has a full window, and a refusal is no reply', () => {
  const event = (isUsingOverage) =>
    JSON.stringify({
      type: 'rate_limit_event',
      rate_limit_info: { status: 'rejected', resetsAt: 9, isUsingOverage },
    })
  expect(read([], event(false), event(true)).heard).toEqual([
    { paid: true, windows: [{ minutes: null, models: '', usedPercent: 100, resetsAt: 9000 }] },
  ])
})

test('only the option for the format is replaced', () => {
  expect(printingEvents(lineOf('-p', '--output-format', 'json', '--', '--output-format'))).toEqual([
    ...['--output-format=stream-json', '--verbose', '-p', '--', '--output-format'],
  ])
})
