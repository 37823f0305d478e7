import { describe, expect, test } from 'vitest'
import { endingOf, type Item, type Outcome, type Turn } from '../../core/index.ts'

type Status = Extract<Item, { kind: 'tool' }>['status']
type Example = [title: string, items: Item[], outcome: Outcome, expected: string]

const NOTICE = "You've hit your limit · resets 5pm (UTC)"

const user: Item = { kind: 'user', text: 'Fix it' }
const thought: Item = { kind: 'thought' }
const todos: Item = { kind: 'todos', todos: [{ text: 'Test', status: 'pending' }] }
const compaction: Item = { kind: 'compaction' }
const says = (text = 'Done.'): Item => ({ kind: 'assistant', text })
const error = (text: string): Item => ({ kind: 'error', text })
const tool = (status: Status = 'completed'): Item => ({ kind: 'tool', name: 'sh', status })
const question: Item = { kind: 'tool', name: 'ask', status: 'completed', asks: true }

const unknown: Outcome = { kind: 'unknown' }
const completed: Outcome = { kind: 'completed' }
const cancelled: Outcome = { kind: 'cancelled' }
const failed = (text: string): Outcome => ({ kind: 'failed', failure: { text } })
const died = failed('exit code 137')

const ending = (items: Item[], outcome: Outcome, rest: Partial<Turn> = {}) =>
  endingOf({ items, outcome, endedAt: Date.parse('2027-01-02T12:00Z'), zone: 'UTC', ...rest })

const examples = (rows: Example[]) =>
  test.for(rows)('%s', ([, items, outcome, expected]) => {
    const found = ending(items, outcome)
    expect(found.kind === 'stopped' ? found.stop.kind : found.kind).toBe(expected)
  })

describe('a turn with no output is silent', () => {
  examples([
    ['nothing after the prompt', [user], completed, 'silent'],
    ['a blank reply', [user, says(' \n')], unknown, 'silent'],
    ['whatever came before the prompt', [tool(), thought, says(), user], unknown, 'silent'],
    ['only a to-do list', [user, todos], completed, 'silent'],
    ['only an error that the host passed over', [user, error('Hm')], completed, 'silent'],
    ['but not if it reasoned', [user, thought], completed, 'cut-off'],
    ['or was interrupted', [user], cancelled, 'interrupted'],
    ['or compacted', [user, compaction], completed, 'finished'],
    ['or nobody spoke', [], unknown, 'finished'],
  ])
})

describe('work after the last text means that the turn was cut off', () => {
  examples([
    ['a reply after the work', [user, tool(), says()], unknown, 'finished'],
    ['a call after the reply', [user, says(), tool()], completed, 'cut-off'],
    ['a call that still runs', [user, tool('running')], unknown, 'cut-off'],
    ['a call that failed', [user, tool('failed'), says('')], unknown, 'cut-off'],
    ['a page with only work', [tool(), tool(), thought], unknown, 'cut-off'],
    ['trailing notes are not work', [says(), thought, todos, compaction], unknown, 'finished'],
    ['even on a page of their own', [thought, todos], unknown, 'finished'],
    ['a cancelled call was meant', [user, tool('cancelled')], unknown, 'interrupted'],
  ])
})

describe('what the host recorded outranks a guess', () => {
  examples([
    ['a cancelled call in a failed turn', [user, tool('cancelled')], died, 'cut-off'],
    ['or in one that never ended', [user, tool('cancelled')], { kind: 'open' }, 'cut-off'],
    ['a failure that names its cause', [tool('cancelled')], failed('Overloaded'), 'transient'],
    ['a failure between calls', [user, tool()], failed('Bad request'), 'other'],
    ['a death between calls', [user, tool()], died, 'cut-off'],
    [
      'whatever the process last wrote',
      [user],
      failed('Ended by signal SIGKILL\nOverloaded'),
      'cut-off',
    ],
    ['a reply that ran into the output limit', [user, says()], { kind: 'truncated' }, 'cut-off'],
    ['a clean end on a question or a plan', [user, question], completed, 'finished'],
    ['a question with no known end', [user, question], unknown, 'cut-off'],
    ['a cancel after a reply', [user, says(NOTICE)], cancelled, 'interrupted'],
  ])
})

describe('a limit wins', () => {
  examples([
    ['over unfinished work', [user, tool('cancelled')], failed(NOTICE), 'limit'],
    ['as the last reply', [user, tool(), says(NOTICE), todos], completed, 'limit'],
    ['as the last reply before a bare failure', [user, says(NOTICE)], died, 'limit'],
    ['as the last error', [user, tool(), error(NOTICE), todos], unknown, 'limit'],
    ['unless the agent went on', [user, error(NOTICE), says()], unknown, 'finished'],
    ['or the user spoke again', [says(NOTICE), user], unknown, 'silent'],
    ['or it is only quoted', [user, says(`I fixed the "${NOTICE}" test.`)], completed, 'finished'],
  ])

  test("with its reset read from the turn's own time and zone", () => {
    const limit = failed('Usage limit reached. Try again at 5:44 PM.')
    expect(ending([user], limit, { zone: 'Europe/Warsaw' })).toMatchObject({
      stop: { reset: { at: Date.parse('2027-01-02T16:44Z') } },
    })
  })
})

test('a pending permission is left alone, unless there is a limit', () => {
  const items = [user, tool('running')]
  expect(ending(items, { kind: 'open' }, { awaitingUser: true }).kind).toBe('awaiting-user')
  expect(ending(items, failed(NOTICE), { awaitingUser: true }).kind).toBe('stopped')
})

test.for([
  ['Rate limited. Try again in 20s.', 'limit'],
  ['503 Service Unavailable', 'transient'],
])('a reset that the host knows outranks the words of %j', ([text, kind]) => {
  const [endedAt, resetAt] = [Date.UTC(2027, 0, 4), Date.UTC(2027, 0, 9, 1)]
  const outcome = { kind: 'failed', failure: { text, resetAt } }
  const { stop } = endingOf({ items: [], outcome, endedAt, zone: 'UTC' })
  expect(stop).toMatchObject({ kind, reset: { at: resetAt } })
})
