import { expect, test, vi } from 'vitest'
import { DAY, edits, LIMIT, NOON, says, scene, SECOND } from '../../paseo/scene.ts'
import { realProviders } from '../../paseo/stand-in/providers.js'
import { LOOKS, openPage } from './browser.ts'

const eventually = (check) => vi.waitFor(check, 30_000)

test.for(LOOKS)('a limit is armed, listed and handed over (%s, %s)', async (look) => {
  const { daemon, working, limited } = await scene()
  daemon.providers = realProviders()
  const windows = [{ id: 'weekly', usedPct: 62, resetsAt: new Date(NOON + DAY).toISOString() }]
  daemon.usage = [{ providerId: 'claude', status: 'available', windows }]
  const done = await working({ title: 'Add pagination' })
  done.finish(says('The list now has pages.'))
  await limited(
    { title: 'Translate the help pages', provider: 'gemini' },
    LIMIT.replace('1pm', 'Jan 7 at 9am'),
  )
  const cutOff = await limited(
    { title: 'Move the invoices to the new schema', provider: 'codex' },
    'Codex app-server exited with code null and signal SIGKILL',
  )
  const agent = await working()
  // No time is wider than this one.
  agent.finish(edits('src/cart.ts'), says(LIMIT.replace('1pm', '10:58pm')))
  await daemon.pass(SECOND)

  const page = await openPage(daemon, agent, ...look)
  await page.button(/^Resume 10:58\sPM$/).waitFor()
  await page.look('stopped')

  await page.button('Stopped agents (3)').click()
  await page.button('Resume all (3)').waitFor()
  await page.sees('claude · weekly 62%')
  await page.look('list')
  // A second click would meet Continue now, and then the next agent's button.
  await page.button('Resume when renewed: Fix the checkout').dblclick({ delay: 150 })
  await page.button('Continue: Move the invoices to the new schema').dblclick({ delay: 150 })
  await page.button('Stopped agents (2)').waitFor()
  await page.button('Resume when renewed: Translate the help pages').waitFor()
  expect([cutOff.received.length, agent.received.length]).toEqual([1, 0])
  await page.button('Handover: Fix the checkout').click()
  await page.getByLabel('Brief').fill('<b>Finish</b> the checkout')
  await page.look('list-handover')
  await page.button('Open: Fix the checkout').click()

  await page.button('Waiting 11h').click()
  await page.showRows()
  await page.sees(/Usage limit reached · resuming at 11:00\sPM/)
  await page.look('waiting')

  await page.button('Handover').click()
  await page.sees('To Codex · GPT-6.3-Astra · ')
  expect(await page.isInView('Send')).toBe(true)
  await page.button('Change').click()
  await page.button('All 12: Model').click()
  await page.getByRole('radio', { name: 'Full access' }).click()
  await page.look('choices')
  await page.button('Done').click()
  expect(await page.button('Send').isDisabled()).toBe(true)
  await page.getByRole('checkbox').click()
  expect(await page.isInView('Send')).toBe(true)
  await page.button('Reset').click()
  await page.look('handover')
  await page.getByLabel('Brief').fill('<b>Finish</b> it')
  await page.button('Send').dblclick()
  const focused = await page.waitForFunction(() => window.focused())
  expect(daemon.created).toMatchObject([{ prompt: '<b>Finish</b> it' }])
  expect(daemon.created[0].agent.id).toBe(await focused.jsonValue())

  await page.button('Resuming').click()
  const quietHours = page.getByLabel('Quiet hours', { exact: true })
  await quietHours.scrollIntoViewIfNeeded()
  await quietHours.fill('11-7')
  await page.button('Save: Quiet hours').waitFor()
  expect(await page.isInView('Save: Quiet hours')).toBe(true)
  await page.button('Save: Quiet hours').click()
  await page.sees('Enter two times of day')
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
  await page.dismiss()
  await page.button('Handover').click()
  await page.button('Send').click()
  await page.sees('No agent was started: Codex is not logged in')
  await page.look('failure')
})

test('a switch applies at once, and a save that conflicts with another app’s loses neither', async () => {
  const { daemon, working } = await scene()
  const page = await openPage(daemon, await working())
  await page.button('Stopped agents').click()
  await page.sees('No agent is stopped or waiting.')

  await page.button('Resuming').click()
  await page.getByLabel('Resume automatically').click()
  await page.getByRole('switch', { name: 'Resume automatically', checked: true }).waitFor()
  const [grace, save] = [page.getByRole('textbox', { name: 'Grace' }), page.button(/^Save: Grace/)]
  await grace.fill('2.5')
  await save.click()
  await page.sees('Enter a whole number from 0 to 120.')
  await grace.fill('10')
  await daemon.settings.save('resume', { automatic: true, maxWaitDays: 3 })
  await save.click()
  await page.sees('Not saved, as the settings may have changed elsewhere.')
  await eventually(async () => expect(await page.getByLabel('Longest wait').inputValue()).toBe('3'))
  await save.click()
  await save.waitFor({ state: 'detached' })
  const { values } = await daemon.settings.read('resume')
  expect(values).toMatchObject({
    automatic: true,
    graceMinutes: 10,
    maxWaitDays: 3,
  })
})

test('settings that cannot be read can be reset', async () => {
  const { daemon, working } = await scene({ resume: { graceMinutes: 'soon' } })
  const page = await openPage(daemon, await working())
  await page.button('Resuming').click()
  await page.button('Reset').click()
  expect(await page.getByLabel('Grace').inputValue()).toBe('2')
})
