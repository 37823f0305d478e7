import { expect, test } from 'vitest'
import { defaultResumeSettings, noticeText, promptText } from '../../core/index.ts'
import { RESUME_DEFAULTS, resumeSettingsFrom } from '../../core/index.ts'
import { DAY, ended, HOUR, MINUTE, play, stop } from './resume-stories.ts'

test('by default nothing is sent unasked, the grace is 2 minutes and the longest wait 7 days', () => {
  expect(resumeSettingsFrom(RESUME_DEFAULTS)).toMatchObject({
    automatic: false,
    grace: 2 * MINUTE,
    maxWait: 7 * DAY,
    maxResumes: 500,
  })
})

test('the default prompts say what stopped the turn', () => {
  expect(resumeSettingsFrom(RESUME_DEFAULTS).templates).toMatchObject({
    resuming: expect.stringContaining('usage limit'),
    retrying: expect.stringContaining('provider error'),
    continuing: expect.stringContaining('before it was finished'),
  })
})

test('each preference reaches its setting', () => {
  const templates = { resuming: 'Resume', retrying: 'Retry', continuing: 'Continue' }
  const preferences = { automatic: true, graceMinutes: 5, maxWaitDays: 30, ...templates }
  expect(resumeSettingsFrom(preferences)).toMatchObject({
    automatic: true,
    grace: 5 * MINUTE,
    maxWait: 30 * DAY,
    templates,
  })
})

test.for([
  [stop('limit', HOUR), '◦ limit hit · resume 01:00', '▶ resuming after limit reset'],
  [stop('limit'), '◦ limit hit · retry in 5m · attempt 1/5', '▶ resuming after limit reset'],
  [stop('transient'), '◦ provider error · retry in 5m', '▶ resuming after a provider error'],
])('the library’s own notice and prompt for %j', ([ending, notice, prompt]) => {
  const wording = { settings: defaultResumeSettings, now: 0, zone: 'UTC' }
  const { end, wait } = play([ended(ending)]).state.phase
  expect(noticeText({ kind: 'waiting', end, wait }, wording)).toBe(notice)
  expect(promptText(end, wait, wording)).toBe(prompt)
})
