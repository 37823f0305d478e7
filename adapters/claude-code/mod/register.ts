// The mod: passes Claude Code's events to the helper. Claude Code loads it at every start.
import type { On } from './claude.ts'
import { connect, dropOldState, type Connection } from './connection.ts'

const FROM_USER = ['composer', 'bridge']
const OWN_WAIT_FAILED = ['quota_auto_resume_stale', 'quota_auto_resume_disabled']

/** Claude Code sends other prompts of the same origin, as after a plan is approved. */
const OWN_CONTINUATION = /\b(usage|limit)\b/i

/** A command that the user typed after `!` begins a turn with this, and is no prompt. */
const SHELL_OUTPUT = '<bash-stdout>'

/** Starting the helper takes a core for a moment, so the session's first request goes ahead of it. */
const HEAD_START_MS = 1000

const NO_ANSWER = 'autoresume · turnkeeper did not answer · try again, or run /reload-plugins'

const COMMAND = {
  name: 'autoresume',
  description: 'Show or change the wait for a usage limit',
  argumentHint: '[status|cancel|off|on|now|at TIME]',
  immediate: true,
}

export function register(on: On): void {
  /** Unset where another program is in charge: headless runs, and Paseo's agents. */
  let link: Connection | undefined
  let headStart: { cancel: () => void } | undefined
  /** The next request is the user's own, so it need not wait for the guards. */
  let isTyped = false

  // The first request waits for this hook, so it waits for nothing.
  on('session.start', ($, e, next) => {
    if (!e.isInteractive) return next(e)
    link = connect($)
    void $.env.get('PASEO_AGENT_ID').then(async (isPaseos) => {
      if (isPaseos) link = undefined
      else await Promise.all([link?.restore(), $.command.register(COMMAND)])
    })
    return next(e)
  })

  on('session.load', async ($, e, next) => {
    const loaded = await next(e)
    if (link) await dropOldState($)
    return loaded
  })

  on('prompt.submit', async (_, e, next) => {
    const at = Date.now()
    const isOwn = e.origin.kind === 'auto-continuation' && OWN_CONTINUATION.test(e.text)
    if (isOwn && (await link?.ask((helper) => helper.hasResumed())))
      return { drop: 'turnkeeper has already resumed this work' }
    const isUsers = FROM_USER.includes(e.origin.kind)
    isTyped ||= isUsers
    const entered = await next(e)
    if ('drop' in entered && entered.drop) isTyped = false
    else if (isUsers) link?.tell((helper) => helper.userWrote(e.text, at))
    return entered
  })

  on('turn.start', ($, e, next) => {
    if (!link || e.agentId) return next(e)
    if (e.text.startsWith(SHELL_OUTPUT)) {
      isTyped = true
      link.tell((helper) => helper.userWrote('', Date.now()))
    }
    link.tell((helper) => helper.turnStarted(Date.now()))
    headStart?.cancel()
    headStart = $.clock.after(HEAD_START_MS, () => link?.start())
    return next(e)
  })

  on('turn.step', async function* ($, e, next) {
    if (!link) return yield* next(e)
    const { turnId, index, agentId } = e
    if (agentId) {
      // A subagent's turn cannot be aborted, so its step is answered with no request.
      const text = await link.ask((helper) => helper.inPlaceOfRequest())
      if (text) {
        yield { kind: 'text', index: 0, text }
        return { turnId, index, answer: text, toolUses: [], stopReason: 'end_turn', usage: null }
      }
    } else if (isTyped) isTyped = false
    else if ((await link.ask((helper) => helper.mayGoOn(`${turnId}:${index}`))) === false)
      await $.turn.abort({ turnId })
    const response = yield* next(e)
    const { rateLimits } = await $.session.usage()
    const replied = response.stopReason !== null
    void link.ask((helper) => helper.requestEnded({ replied, isMain: !agentId, rateLimits }))
    return response
  })

  on('turn.complete', (_, e, next) => {
    if (!e.agentId) void link?.ask((helper) => helper.turnEnded(e.reason, Date.now()))
    return next(e)
  })

  on('session.state', (_, e, next) => {
    const isAsking = e.status === 'waiting' && e.waitingFor !== 'dialog open'
    link?.tell((helper) => helper.asking(isAsking))
    return next(e)
  })

  on('session.append', { door: 'notice' }, (_, e, next) => {
    const text = e.message.content.map((block) => block.text).join('')
    if (!e.agentId) link?.tell((helper) => helper.noticed(text))
    return next(e)
  })

  on('classic.Notification', (_, e, next) => {
    if (OWN_WAIT_FAILED.includes(e.notification_type))
      void link?.ask((helper) => helper.ownWaitFailed())
    return next(e)
  })

  // An open menu would hold our prompt until someone answered it.
  on('command.run', { command: 'rate-limit-options' }, async ($, e, next) => {
    const text = await link?.ask((helper) => helper.inPlaceOfMenu(Date.now()))
    if (!text) return next(e)
    $.ui.log(text)
    return {}
  })

  // A command that answers with text has its name sent to the model, so the reply is a muted line.
  on('command.run', { command: 'autoresume' }, async ($, e) => {
    const reply = await link?.ask((helper) => helper.autoresume(e.args))
    for (const line of (reply ?? NO_ANSWER).split('\n')) if (line) $.ui.log(line)
    return {}
  })

  on('session.end', async (_, e, next) => {
    // Else a `/clear` just after a prompt would start a helper that has nothing to do.
    headStart?.cancel()
    await link?.end()
    return next(e)
  })
}
