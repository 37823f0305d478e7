import { anyOf, pattern } from '../../pattern.ts'

const SPENT = /exceed|exhaust|reached|\bhit\b|used up|depleted|consumed|run out|ran out|out of/
const PERIOD = /hourly|daily|weekly|monthly|\d ?(h|hours?|days?|week)|per (hour|day|week|month)/
const ALLOWANCE = /limit|quota|allowance|allocation|budget|cap\b|credits|usage/

/** The message says that what ran out comes back by itself. */
export const RENEWS = anyOf(
  /\b(resets?|renews|refreshes|refills|replenishes) (at|on|in|every|daily|monthly|tomorrow|\d)/,
  /\bresets\b|\b(will|to|it|they) (be )?(automatically )?(reset|refresh|replenish|refill)/,
  /\bwill (be )?renew|regain access|(try again|come back|return) (tomorrow|next)/,
  /\b(until|for|in|at|before) (the |your )?next (billing |usage )?(cycle|period|month|day|reset)/,
  /重置|刷新|明[天日]再|リセット|초기화/,
)

/** An allowance that runs on a schedule is used up. */
export const PERIODIC_ALLOWANCE = anyOf(
  pattern`${SPENT}[^.]{0,40}\b${PERIOD} ([\w']+ ){0,3}${ALLOWANCE}`,
  pattern`\b${PERIOD} ([\w']+ ){0,3}${ALLOWANCE}[^.]{0,40}${SPENT}`,
  pattern`${ALLOWANCE}[^.]{0,30}\b(for|this) (today|the day|(this|the) (week|month))`,
  /(每日|今日|每周|本周|每月|本月|小时).{0,12}(上限|用完|用尽|耗尽|限额)/,
)

/** A plan's allowance is used up, with no word on its schedule. */
export const PLAN_ALLOWANCE = anyOf(
  pattern`${SPENT}[^.]{0,40}\b(usage|session|message|plan|premium) (limit|cap|quota|allowance)`,
  pattern`\b(usage|quota|allowance)( limits?)?( has| is| was)?( been)? ${SPENT}`,
  /\b(hit|reached|exhausted|exceeded|used up|used all) your ([\w'.]+ ){0,4}(quota|capacity|usage)/,
  /\bout of ([\w']+ ){0,4}(usage|messages|quota|requests)\b|usage limit error/,
  /(使用|用量)(上限|限制)|配额.{0,6}(用完|用尽|耗尽|超)|(使用|利用)(制限|上限)|사용 ?(량 )?한도/,
)

/** Too much, too fast. */
export const THROTTLE = anyOf(
  /rate ?limit|throttl|too many (\w+ )?(requests|calls|connections)|slow down/,
  /resource (has been )?exhausted|request rate|too (quickly|frequent|fast)|cool(ing)? ?down/,
  /\b(requests|tokens|queries|calls) (per|a|\/) ?(sec|min|hour|day)|\b([rt]p[mdhs]|qp[sm])\b/,
  /too many tokens, please wait|concurren(t|cy) (\w+ ){0,2}(limit|exceeded)|high concurrency/,
  /限流|限速|频率|频繁|速率|并发|请求.{0,4}(过多|超)|レート制限|요청.{0,6}(한도|많)/,
  /l[ií]mite de (uso|taxa|velocidad|débit)|limite d'utilisation|(nutzungs|raten)limit|лимит/,
)

/** Some limit or quota is reached. The word before "limit" changes too often to be listed. */
export const ANY_ALLOWANCE = anyOf(
  /\b(hit|reached|exceed(ed|s)?|over) (your|the|its|their|a) ([\w'.]+ ){0,5}(limit|quota)/,
  /\b(limits?|quota)( has| is| was)?( been)? (reached|exceeded|exhausted|hit)/,
  pattern`\bquota\b[^.]{0,40}${SPENT}|${SPENT}[^.]{0,40}\bquota\b`,
  /上限|超限|限额/,
)
