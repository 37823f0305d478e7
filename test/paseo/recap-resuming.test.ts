// Recaps beside resuming and handing over.
import { expect, test } from 'vitest'
import { AUTOMATIC, DUE, LIMIT, MINUTE, QUIET, RECAP, says, scene, SECOND } from './scene.ts'

const EAGER = { ...AUTOMATIC, recap: { startAfter: 1 } }

test('the recap after an unattended resume says what happened, until the user writes', async () => {
  const { daemon, limited, exchange, until } = await scene(EAGER)
  const agent = await limited()
  await until(DUE + MINUTE)
  agent.finish(says('Fixed'))
  // With no app connected, the next recap by a model is an hour away.
  await daemon.pass(QUIET + 60 * MINUTE)
  await exchange(agent)
  await daemon.pass(QUIET)
  const away = /^Recap: While you were away: stopped at .+ on a usage limit; resumed at .+\. The/
  expect(agent.recaps()).toEqual([expect.stringMatching(away), RECAP])
  expect(daemon.programs.asked[0].prompt.match(/"from":"user"/g)).toHaveLength(1)
})

test('work that began with one message gets a recap once it has been resumed', async () => {
  const { daemon, limited, until } = await scene({ ...AUTOMATIC, recap: { startAfter: 2 } })
  const agent = await limited()
  await until(DUE + MINUTE)
  agent.finish(says('Fixed'))
  await daemon.pass(QUIET)
  expect([agent.received.length, agent.recaps()]).toEqual([
    1,
    [expect.stringContaining('While you were away')],
  ])
})

test('the brief carries the latest recap, and the heir’s recap tells of the handover', async () => {
  const { daemon, connect, chatted } = await scene({ recap: { startAfter: 1 } })
  const source = await chatted()
  await daemon.pass(QUIET)
  source.hear('Go on')
  await daemon.pass(SECOND)
  source.fail(LIMIT)
  await daemon.pass(MINUTE)
  await (await (await connect()).popover(source, 'Handover')).press('Send')
  const [{ agent, prompt }] = daemon.created
  expect(prompt).toContain('The checkout tests pass. Next: Open a pull request.')

  await daemon.pass(SECOND)
  agent.finish(says('Taken over'))
  await daemon.pass(QUIET)
  expect(agent.recaps()).toEqual([expect.stringMatching(/usage limit; handed over to Codex at/)])
})

test('fifty agents that finish at once run two CLIs at most, and delay no resume', async () => {
  const { daemon, limited, until } = await scene(EAGER)
  const { programs } = daemon
  // On the crowd's model, their replies would bring its wait forward.
  const waiting = await limited({ model: 'sonnet' })
  await until(DUE - 2 * QUIET)

  let release
  const slow = new Promise((resolve) => (release = resolve))
  programs.answer = () => slow
  const crowd = Array.from({ length: 50 }, () => daemon.agents.add())
  for (const agent of crowd) agent.hear('Tidy up')
  await daemon.pass(SECOND)
  for (const agent of crowd) agent.finish(says('Tidied'))
  await until(DUE)
  expect(waiting.received).toMatchObject([{ at: DUE }])
  expect(programs.running).toBe(2)

  release({ reply: 'Tidy.' })
  await daemon.pass(SECOND)
  expect(crowd.flatMap((agent) => agent.recaps())).toEqual(Array(50).fill('Recap: Tidy.'))
  expect(programs.mostAtOnce).toBe(2)
})

test('an automatic recap does not reopen a closed agent, and one that is asked for may', async () => {
  const { daemon, chatted } = await scene()
  const agent = await chatted()
  agent.close()
  await daemon.pass(MINUTE)
  expect([agent.snapshot.status, daemon.programs.asked]).toEqual(['closed', []])
  await daemon.socket.rpc('recap.generate', { agentId: agent.id })
  await daemon.pass(SECOND)
  expect(agent.recaps()).toEqual([RECAP])
})

test('the Recap pill gives way while its agent is stopped', async () => {
  const { connect, limited, exchange } = await scene()
  const [app, agent] = [await connect(), await limited()]
  expect(app.recapPill(agent)).toBeUndefined()
  await exchange(agent)
  expect(app.recapPill(agent).label).toBe('Recap')
})

test('the away note and the count of turns outlive a reload', async () => {
  const { daemon, limited, exchange, until } = await scene({
    ...AUTOMATIC,
    recap: { startAfter: 1, everyTurns: 2 },
  })
  const reload = () => daemon.disable().then(daemon.enable)
  const agent = await limited()
  await until(DUE + MINUTE)
  await reload()
  agent.finish(says('Fixed'))
  await daemon.pass(MINUTE)
  await daemon.socket.rpc('recap.generate', { agentId: agent.id })
  await daemon.pass(MINUTE)
  expect(agent.recaps()[0]).toContain('While you were away')

  const { length } = agent.recaps()
  await exchange(agent)
  await daemon.pass(MINUTE)
  await reload()
  expect(agent.recaps()).toHaveLength(length)
  await exchange(agent)
  await daemon.pass(MINUTE)
  expect(agent.recaps()).toHaveLength(length + 1)
})
