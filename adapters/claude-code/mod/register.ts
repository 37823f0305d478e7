// The mod: passes Claude Code's events to the helper. Claude Code loads it at every start.
import type { On } from './claude.ts'
import { connect, type Connection } from './connection.ts'

const FROM_USER = ['composer', 'bridge']
const OWN_WAIT_FAILED = ['quota_auto_resume_stale', 'quota_auto_resume_disabled']

/** Claude Code sends other prompts of the same origin, as after a plan is approved. */
const OWN_CONTINUATION = /\b(usage|limit)\b/i

const COMMAND = {
  name: 'autoresume',
  description: 'Show or change the wait for a usage limit',
  argumentHint: '[status|cancel|off|on|now|at TIME]',
  immediate: true,
}

export function register(on: On): void {
  /** Unset where another program is in charge: headless runs, and Paseo's agents. */
  let link: Connection | undefined
  /** Claude Code does not let `session.start` finish before it says how the session began. */
  let linked: (link: Connection) => void
  const whenLinked = new Promise<Connection>((resolve) => (linked = resolve))

  on('session.start', async ($, e, next) => {
    if (!e.isInteractive || (await $.env.get('PASEO_AGENT_ID'))) return next(e)
    link = await connect($)
    linked(link)
    await $.command.register(COMMAND)
    return next(e)
  })

  on('classic.SessionStart', (_, e, next) => {
    if (e.source === 'fork') void whenLinked.then(({ ask }) => ask((helper) => helper.forked()))
    return next(e)
  })

  on('prompt.submit', async (_, e, next) => {
    const at = Date.now()
    const isOwn = e.origin.kind === 'auto-continuation' && OWN_CONTINUATION.test(e.text)
    if (isOwn && (await link?.ask((helper) => helper.hasResumed())))
      return { drop: 'turnkeeper has already resumed this work' }
    const entered = await next(e)
    if (FROM_USER.includes(e.origin.kind) && !('drop' in entered && entered.drop))
      void link?.ask((helper) => helper.userWrote(e.text, at))
    return entered
  })

  on('turn.start', (_, e, next) => {
    if (!e.agentId) void link?.ask((helper) => helper.turnStarted(Date.now()))
    return next(e)
  })

  on('turn.step', async function* ($, e, next) {
    if (!link || e.agentId) return yield* next(e)
    const step = `${e.turnId}:${e.index}`
    if (e.index > 0 && (await link.ask((helper) => helper.mayGoOn(step))) === false)
      await $.turn.abort({ turnId: e.turnId })
    const response = yield* next(e)
    const { rateLimits } = await $.session.usage()
    void link.ask((helper) => helper.requestEnded(response.stopReason !== null, rateLimits))
    return response
  })

  on('turn.complete', (_, e, next) => {
    if (!e.agentId) void link?.ask((helper) => helper.turnEnded(e.reason, Date.now()))
    return next(e)
  })

  on('session.state', (_, e, next) => {
    const isAsking = e.status === 'waiting' && e.waitingFor !== 'dialog open'
    void link?.askIfStarted((helper) => helper.asking(isAsking))
    return next(e)
  })

  on('session.append', { door: 'notice' }, (_, e, next) => {
    const text = e.message.content.map((block) => block.text).join('')
    if (!e.agentId) void link?.askIfStarted((helper) => helper.noticed(text))
    return next(e)
  })

  on('classic.Notification', (_, e, next) => {
    if (OWN_WAIT_FAILED.includes(e.notification_type))
      void link?.ask((helper) => helper.ownWaitFailed())
    return next(e)
  })

  // An open menu would hold our prompt until someone answered it.
  on('command.run', { command: 'rate-limit-options' }, async ($, e, next) => {
    const text = await link?.askIfStarted((helper) => helper.inPlaceOfMenu(Date.now()))
    if (!text) return next(e)
    $.ui.log(text)
    return {}
  })

  // A command that answers with text has its name sent to the model, so the reply is a muted line.
  on('command.run', { command: 'autoresume' }, async ($, e) => {
    const reply = await link?.ask((helper) => helper.autoresume(e.args))
    // A log entry cannot hold a line break.
    for (const line of (reply ?? 'autoresume · its helper did not answer').split('\n'))
      if (line) $.ui.log(line)
    return {}
  })

  on('session.end', async (_, e, next) => {
    await link?.end()
    return next(e)
  })
}
