import { matchesOf } from '../../time/matches.ts'
import { anyOf, pattern } from '../pattern.ts'

/** Words after which a time is a reset, not a timestamp, a timeout or the length of a window. */
const LEADS = anyOf(
  /(reset|renew|refresh|replenish|refill|restor|recover|reopen|resum|unlock|lift)[a-z]{0,4}\b/,
  /(try(ing)?( it| your request)? again|retry(ing|_delay)?|come back|check back|wait(ing)?)\b/,
  /(available|regain|again|continuing|cool(ing)? ?down|until)\b/,
  /(blocked|limited|paused|locked|suspended)(?= for)/,
  /(window|cycle|period|limit|block) (ends|expires|clears)\b/,
  /next (window|cycle|period|request)\b/,
  /reached(?=\|)/,
  /(erneut|zurückgesetzt|versuche|réessay|réinitialis|intént|intent[ae]|restablec)[a-zé]{0,5}/,
  /(novamente|redefinid[oa]|reinici[a-zá]{1,4})/,
)

/** The same, in scripts where a pattern cannot tell where a word starts. */
const OTHER_LEADS =
  /[将將请請][在于於]|等待|(重置|恢复|刷新)(时间|于|还有)|повтори|попробуйте|сброс/

/** Words before which it is. */
const TRAILS = anyOf(
  /(之|以)?[后後]|후|(に|で)リセット|に(再|もう一度)|에 (초기화|재설정|다시)|重置/,
  / (until|till|before) (the |your |it )?(next |quota |limit )?(reset|refresh|retry)/,
)

const LEAD = new RegExp(pattern`\b${LEADS}|${OTHER_LEADS}`, 'gi')
const TRAIL = new RegExp(TRAILS, 'g')

/** A client's account of its own retries. */
const SPENT_WAITING = /\b(?:total|max|maximum|after) (?:retry )?(?:wait|retry)\w*$/i

const RIGHT_AFTER = /^(?: (?:time|date|delay|period|for))?[ :：=|({]{0,3}/i
const PREPOSITION =
  / (?:in|after|at|on|until|by|en|em|el|dans|am|um|à|às|a las|le|через)[ :]{1,2}\(?/gi

const OUT_OF_REACH = anyOf(
  /[.!?] [A-Z]|\.\.\.|[。"{}·;…]|.[Rr]etrying/,
  // A number that we pass over may be a date, without which the clock time after it is wrong.
  /(?<= \d{1,4}[.,]?) /,
)

/** How far from its cue a time may start, and how long it may be, in characters. */
const REACH = 60
const MOST_CUES = 12

/** Most cues are followed by ordinary words, and this spares them the grammars. */
const MAY_BE_TIME =
  /^([^ ]+ ){0,3}[^ ]{0,4}(\d|midnight|noon)|^(one|an|less|under|about an|a day)\b/i

const MAY_HOLD_TIME = /\d|midnight|noon|minute|hour|day|second|week/i

/** A place where a time may be stated. */
export interface Spot {
  /** The words that lead up to it. */
  readonly lead: string
  /** The text from here on. */
  readonly text: string
  /** For a cue that follows its time: the characters between here and the cue. */
  readonly span?: number
}

const spotsAfter = ({ 0: cue, index, input }: RegExpExecArray): readonly Spot[] => {
  const tail = input.slice(index + cue.length, index + cue.length + 2 * REACH)
  if (!MAY_HOLD_TIME.test(tail)) return []
  if (SPENT_WAITING.test(input.slice(Math.max(0, index - 20), index + cue.length))) return []
  const clause = tail.slice(0, REACH)
  const links = matchesOf(PREPOSITION, clause.slice(0, OUT_OF_REACH.exec(clause)?.index))
  return [RIGHT_AFTER.exec(tail)?.[0].length ?? 0]
    .concat(links.map((link) => link.index + link[0].length))
    .map((start) => ({ lead: cue + tail.slice(0, start), text: tail.slice(start) }))
    .filter(({ text }) => MAY_BE_TIME.test(text))
}

/** A number that is not the rest of a time, or a word for a day or for a half of one. */
const START = /(?<![\d.:]|[時点시月월] ?)\d|[上下今明晚凌午오]/g

const spotsBefore = ({ index, input }: RegExpExecArray): readonly Spot[] => {
  const head = input.slice(Math.max(0, index - REACH / 2), index).trimEnd()
  return matchesOf(START, head).map((start) => ({
    lead: '',
    text: head.slice(start.index),
    span: head.length - start.index,
  }))
}

/** Every place in a text where a reset may be stated, most likely first. */
export const spotsIn = (text: string): readonly Spot[] => {
  const spots: Spot[] = []
  for (const cue of matchesOf(LEAD, text, MOST_CUES)) spots.push(...spotsAfter(cue))
  for (const cue of matchesOf(TRAIL, text, MOST_CUES)) spots.push(...spotsBefore(cue))
  return spots
}

/** Whether something of this length, read at a spot, reaches a cue that follows it. */
export const fills = ({ span }: Spot, length: number): boolean => length >= (span ?? 0)
