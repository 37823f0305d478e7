// Files as commit 1e97198 wrote them.
import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { recapsFormat, resumeFormat, turnEndFormat } from '../../core/index.ts'
import * as story from './resume-stories.ts'

const text = (name) =>
  readFileSync(new URL(`../fixtures/version-1/${name}.json`, import.meta.url), 'utf8')

const relief = { model: 'codex/sol', until: 1000, basis: 'header' }

test.for([
  ['idle', ['off']],
  ['offered', story.OFFERED],
  ['cancelled', story.CANCELLED],
  ['waiting', story.WAITING],
  ['armed', story.ARMED],
  ['fallback', [{ ...story.LIMITED, relief }]],
  ['claiming', story.CLAIMING],
  ['resumed', story.RESUMED],
  ['handing-over', [...story.WAITING, 'suspend']],
])('a wait that was %s opens as the same story leaves it today', ([name, told]) => {
  // Version 1 did not record when the user was last there.
  const unknown = { user: { spokeAt: null, paid: false }, unattended: false }
  expect(resumeFormat.read(text(`wait-${name}`)).right).toEqual({
    ...story.play(told).state,
    ...unknown,
  })
})

test('work that was handed over stays so', () => {
  expect(resumeFormat.read(text('wait-handed-over')).right).toMatchObject({
    handedOver: true,
    phase: { reason: 'handed-over' },
  })
})

test('a claimed send is in doubt, and already counted', () => {
  expect(resumeFormat.read(text('wait-claimed')).right).toMatchObject({
    phase: { send: { stage: 'doubtful' } },
    counts: { resumes: 1 },
  })
})

test('a verdict opens', () => {
  expect(turnEndFormat.read(text('verdict')).right).toEqual(story.LIMITED.end)
})

test('recaps open', () => {
  expect(recapsFormat.read(text('recaps')).right.recaps).toEqual(JSON.parse(text('recaps')).value)
})
