import { expect, test } from 'vitest'
import { defaultResumeSettings, noticeSentence, noticeText } from '../../core/index.ts'
import { DAY, HOUR, stop, turn } from './resume-stories.ts'

const limit = (at, window) => turn({ kind: 'stopped', stop: { ...stop('limit', at).stop, window } })
const end = limit(3 * DAY, 'weekly')
const wait = { armedAt: 0, until: HOUR, basis: 'header', attempt: 0 }
const text = (notice, more) =>
  noticeText(
    { end, ...notice },
    { now: 0, zone: 'UTC', settings: { ...defaultResumeSettings, ...more } },
  )

test('a notice names the window that ran out, if that is known', () => {
  expect(text({ kind: 'waiting', wait })).toBe('◦ weekly limit hit · resume 01:00')
  expect(text({ kind: 'waiting', wait, end: limit(HOUR) })).toMatch(/^◦ limit hit/)
  expect(noticeSentence({ kind: 'waiting', end, wait }).text).toBe(
    'Weekly limit reached · resuming at',
  )
})

test.for([
  ['too-long', { maxHold: HOUR }, 'raise maxHold to wait longer'],
  [
    'too-long',
    { maxHold: HOUR, names: { maxHold: '--max-wait' } },
    'raise --max-wait to wait longer',
  ],
  ['resumes', {}, 'raise maxResumes to allow more'],
  ['attempts', { maxWait: DAY }, 'raise maxWait to wait for it'],
  ['attempts', { names: { continue: '/go' } }, '/go continues'],
])('giving up for %s says when the limit resets, and what goes on', ([why, settings, remedy]) => {
  expect(text({ kind: 'gave-up', why }, settings)).toContain(
    ` · the weekly limit resets Jan 4 00:00 · ${remedy}`,
  )
})

test('no notice holds a secret', () => {
  const error = `refused sk-ant-${'a1B2'.repeat(10)}`
  for (const kind of ['gave-up', 'not-cancelled', 'delayed'])
    expect(text({ kind, why: 'error', error, until: 0 })).toContain('refused [redacted]')
})
