import { setTimeout as sleep } from 'node:timers/promises'
import { test as base } from 'vitest'
import { fails } from './provider.js'
import { createSandbox } from './sandbox.js'

/** These tests mostly wait, so they run side by side. Each gets sandboxes that are cleaned up. */
export const test = base.extend('sandbox', ({ onTestFinished }) => async (replies, options) => {
  const box = await createSandbox(replies, options)
  onTestFinished(box.close)
  return box
}).concurrent

/** The texts of a request's messages, without the system prompt. */
export const conversation = ({ text }) =>
  JSON.parse(text)
    .messages.filter(({ role }) => role !== 'system' && role !== 'developer')
    .map(({ content }) => (Array.isArray(content) ? content[0].text : content))

export const modelsAsked = ({ requests }) => requests.map(({ text }) => JSON.parse(text).model)

/** A limit that pi does not retry by itself. */
export const usageLimit = (seconds) =>
  fails(429, 'Usage limit reached: quota exceeded', { 'retry-after': String(seconds) })

/** Waits until a resume that was due `seconds` after a request would certainly have come. */
export const outlast = (request, seconds) =>
  sleep(Math.max(0, request.at + (seconds + 3) * 1000 - Date.now()))

export const RESUMING = '▶ resuming after limit reset'
export const IDLE = 'autoresume · enabled · idle'
