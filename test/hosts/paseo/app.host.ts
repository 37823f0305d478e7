import { expect, test, vi } from 'vitest'
import { DAY, edits, LIMIT, NOON, says, scene, SECOND } from '../../paseo/scene.ts'
import { LOOKS, openPage } from './browser.ts'

const eventually = (check) => vi.waitFor(check, 30_000)

test.for(LOOKS)('a limit is armed, listed and handed over (%s, %s)', async (look) => {
  const { daemon, working, limited } = await scene()
  const windows = [{ id: 'daily', usedPct: 100, resetsAt: new Date(NOON + DAY).toISOString() }]
  daemon.usage = [{ providerId: 'opencode', status: 'available', windows }]
  await limited(
    { title: 'Translate the help pages', provider: 'gemini' },
    LIMIT.replace('1pm', 'Jan 7 at 9am'),
  )
  const cutOff = await working({ title: 'Move the invoices to the new schema', provider: 'codex' })
  cutOff.finish(edits('schema.sql'))
  const agent = await working()
  agent.finish(edits('src/cart.ts'), says(LIMIT))
  await daemon.pass(SECOND)

  const page = await openPage(daemon, agent, ...look)
  await page.button('Resume when renewed · 13:00').waitFor()
  await page.look('stopped')
  await page.button('Resume when renewed · 13:00').click()
  await page.button('Resuming in 1h 2m').click()
  await page.showRows()
  await page.sees('Usage limit reached · resuming at 13:02')
  await page.look('waiting')

  await page.button('Stopped agents (3)').click()
  await page.button('Cancel: Fix the checkout').waitFor()
  await page.look('list')
  await page.button('Continue: Move the invoices to the new schema').click()
  await page.button('Stopped agents (2)').waitFor()
  expect(cutOff.received).toHaveLength(1)
  await page.button('Open: Fix the checkout').click()

  await page.button('Handover').click()
  await page.getByRole('radio', { name: 'Default', checked: true }).waitFor()
  await page.getByRole('radio', { name: 'GPT Mini' }).click()
  await page.getByRole('radio', { name: 'Full access' }).click()
  expect(await page.button('Send').isDisabled()).toBe(true)
  await page.getByRole('checkbox').click()
  await page.look('handover')
  await page.getByLabel('Brief').fill('<b>Finish</b> the checkout')
  await page.button('Send').dblclick()
  const focused = await page.waitForFunction(() => window.focused())
  expect(daemon.created).toMatchObject([{ prompt: '<b>Finish</b> the checkout' }])
  expect(daemon.created[0].agent.snapshot).toMatchObject({
    id: await focused.jsonValue(),
    model: 'gpt-mini',
    currentModeId: 'full-access',
  })

  await page.button('Resuming').click()
  await page.getByLabel('Grace').fill('2.5')
  await page.sees('Enter a whole number from 0 to 120.')
  expect(await page.button('Save').isDisabled()).toBe(true)
  await page.look('settings')
})

test('the handover form shows its loading, its failures and a lack of providers', async () => {
  const { daemon, limited } = await scene()
  const agent = await limited()
  const page = await openPage(daemon, agent, 'dark', 'phone')
  let fail
  daemon.faults.refetch = () => new Promise((_, reject) => (fail = reject))
  await page.button('Handover').click()
  await page.sees('Preparing the handover…')
  await eventually(() => fail(new Error('The timeline is out of reach')))
  await page.getByRole('alert').getByText('The timeline is out of reach').waitFor()

  const providers = daemon.providers.splice(0)
  delete daemon.faults.refetch
  await page.button('Try again').click()
  await page.sees('No other provider is ready')

  daemon.providers.push(...providers)
  daemon.faults.create = () => Promise.reject(new Error('Codex is not logged in'))
  await page.button('Handover').dblclick()
  await page.button('Send').click()
  await page.sees('No agent was started: Codex is not logged in')
  await page.look('failure')
})

test('a save that conflicts with another app’s loses neither change', async () => {
  const { daemon, working } = await scene()
  const page = await openPage(daemon, await working())
  await page.button('Stopped agents').click()
  await page.sees('No agent is stopped or waiting.')

  await page.button('Resuming').click()
  await page.getByLabel('Resume automatically').click()
  await page.getByLabel('Grace').fill('10')
  await page.getByLabel('After a usage limit').fill('Go on')
  await daemon.settings.save('resume', { maxWaitDays: 3 })
  await page.button('Save').click()
  await page.sees('The settings were changed elsewhere.')
  await eventually(async () => expect(await page.getByLabel('Longest wait').inputValue()).toBe('3'))
  await page.button('Save').click()
  await page.getByText('Not saved yet').waitFor({ state: 'detached' })
  const { values } = await daemon.settings.read('resume')
  expect(values).toMatchObject({
    automatic: true,
    graceMinutes: 10,
    maxWaitDays: 3,
    resuming: 'Go on',
  })
})

test('settings that cannot be read can be reset', async () => {
  const { daemon, working } = await scene({ resume: { graceMinutes: 'soon' } })
  const page = await openPage(daemon, await working())
  await page.button('Resuming').click()
  await page.button('Reset').click()
  expect(await page.getByLabel('Grace').inputValue()).toBe('2')
})
