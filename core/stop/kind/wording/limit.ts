import { anyOf, near, pattern, wording } from '../../pattern.ts'

const SPENT = anyOf(
  /exceed|exhaust|reached|depleted|consumed|crossed|surpassed/,
  /(hit|used (up|all|your)|out of|run out|ran out|too many)\b/,
  /(past the|over (the|your)|at (its|your))\b/,
)
const PERIOD = /hourly|daily|weekly|monthly|today's|\d ?(h|hours?|days?|week)/
const ALLOWANCE = /limit|quota|allowance|allocation|budget|\bcap\b|credits|usage/
const SOME_LIMIT = /(your|the|its|their|an?) ([\w'.]+ ){0,5}(?<!time )(limit|cap)s?\b/

/** The message says that what ran out comes back by itself. */
export const RENEWS = wording(
  /(resets|renews|refreshes|refills|replenishes)\b(?! (available|the|an?)\b)/,
  /(will|they) (automatically )?(be )?(automatically )?(reset|refresh|replenish|refill|renew)/,
  /(limits?|quota|usage|credits|allowance) (to )?(reset|refresh|renew) (at|on|in|every|daily)/,
  /wait (for|until|till) [^.]{0,30}(reset|refresh|renew|tomorrow|next)|regain access/,
  /(try again|come back|return) (tomorrow|next)|next (billing |usage )?(cycle|period|reset)/,
  /(将|后|自动).{0,25}(重置|刷新)|(重置|刷新|恢复)时间|明[天日]再|リセット|초기화/,
)

/** An allowance that runs on a schedule is used up. */
export const PERIODIC_ALLOWANCE = wording(
  near(pattern`${PERIOD} ([\w'$]+ ){0,3}${ALLOWANCE}`, SPENT),
  /(for (today|the (day|week|month))|this (week|month|billing (period|cycle)))\b/,
  /exceeded budget .{0,200}>= \d+(m|h|d|mo)\b/, // LiteLLM ends on the budget's period.
  /(limit|quota) (\w+ )?(for|in|over) the (past|last) \d+ ?(h|day)/,
  /(每日|今日|当日|每周|本周|每月|本月|小时).{0,12}(上限|用完|用尽|耗尽|限额)/,
)

/** A plan's allowance is used up, with no word on its schedule. */
export const PLAN_ALLOWANCE = wording(
  near(/(usage|session|message|plan) limit|quota\b|allowance|usage cap/, SPENT),
  /usage( has| is| was)?( been)? (exceeded|exhausted)|(usage limit|quota) error|no (\w+ )?quota/,
  /(exhausted|used up|used all) ([\w'.]+ ){0,4}(capacity|usage|requests|messages)/,
  /exceeded your (\w+ ){0,3}usage\b/,
  /out of ([\w']+ ){0,4}(usage|messages|requests)\b/,
  /(使用|用量)(上限|限制)|配额.{0,6}(用完|用尽|耗尽|超|不足)|(使用|利用)(制限|上限)|사용 ?(량 )?한도/,
)

/** Too much, too fast. */
export const THROTTLE = wording(
  /rate ?limit|throttl|too many (\w+ )?(requests|calls|messages|connections|concurrent)|slow down/,
  /resource (has been )?exhausted|request rate|frequency (limit|cap)|(request|call) frequency|too (quickly|frequent|fast)|cool(ing)? ?down/,
  /(requests?|tokens|queries|calls|messages) ?(per|a|\/) ?(\d+ )?(sec|min|hour|day|week|month)/,
  /per (minute|second|hour|day)\b|([rt]p[mdhs]|qp[sm])\b|too many tokens, please wait/,
  /(concurren(t|cy)|parallel) (\w+ ){0,2}(limit|exceeded)/,
  /(high|much|max( \w+)?) concurrency|fair us(e|age)/,
  /限流|限速|频率|频繁|速率|并发|请求.{0,4}(过多|超)|レート制限|요청.{0,6}(한도|많)/,
  /l[ií]mite (de (uso|taxa|velocidad|débit)|d'utilisation)|(nutzungs|raten)limit|лимит/,
  /(demasiadas|muitas) (solicit|requisi)|trop de requêtes|zu viele anfragen|много запросов/,
)

/** Some limit is reached. The word before "limit" changes too often to be listed. */
export const ANY_ALLOWANCE = wording(
  // "…exceeded the limit of 20", with no period, is about one request.
  pattern`(hit|reached|exceeded|over|past) ${SOME_LIMIT}(?! of \d+(\W*$| \w+ per request))`,
  /(limits?|cap)( has| is| was)?( been)? (reached|exceeded|exhausted|hit)|(usage|quota) limit/,
  /上限|超限|限额|达到.{0,8}限制/,
)
