import { anyOf } from '../pattern.ts'

/** Words after which a time is a reset, not a timestamp, a timeout or the length of a window. */
const LEADS = anyOf(
  /\b(reset|renew|refresh|replenish|refill|restor|recover|reopen|resum|unlock|lift)[a-z]{0,4}\b/,
  /\b(try(ing)?( it| your request)? again|retry(ing|_delay)?|come back|check back|wait(ing)?)\b/,
  /\b(available|regain|again|continuing|cool(ing)? ?down|until)\b/,
  /\b(blocked|limited|paused|locked|suspended)(?= for)/,
  /\b(window|cycle|period|limit|block) (ends|expires|clears)\b/,
  /\bnext (window|cycle|period|request)\b/,
  /\breached(?=\|)/,
  /(将|將|请|請)(在|于|於)|等待|(重置|恢复|刷新)(时间|于)/,
  /\b(erneut|zurückgesetzt|versuche|réessay|réinitialis|intént|intent[ae]|restablec)[a-zé]{0,5}/,
  /\b(novamente|redefinid[oa]|reinici[a-zá]{1,4})|повтори|попробуйте|сброс/,
)

/** Words before which it is. */
const TRAILS = anyOf(
  /(之|以)?[后後]|후|(に|で)リセット|에 (초기화|재설정)|重置/,
  / (until|till|before) (the |your |it )?(next |quota |limit )?(reset|refresh|retry)/,
  / (remaining|left)\b/,
)

const LEAD = new RegExp(LEADS, 'gi')
const TRAIL = new RegExp(TRAILS, 'gi')

const RIGHT_AFTER = /^(?: (?:time|date|delay|period|for))?[ :：=|({]{0,3}/i
const PREPOSITION =
  / (?:in|after|at|on|until|by|en|em|el|dans|am|um|à|às|a las|le|через)[ :]{1,2}\(?/gi

/** A number that we pass over may be a date, without which the clock time after it is wrong. */
const OUT_OF_REACH = /[.!?] [A-Z]|[。"{}·]|(?<= \d{1,4}[.,]?) /

/** How far from its cue a time may start, and how long it may be, in characters. */
const REACH = 60
const MOST_CUES = 12

/** A place where a time may be stated. */
export interface Spot {
  /** The words that lead up to it. */
  readonly lead: string
  /** The text from here on. */
  readonly text: string
  /** For a cue that follows its time: the characters between here and the cue. */
  readonly span?: number
}

const spotsAfter = (cue: string, tail: string): readonly Spot[] => {
  const clause = tail.slice(0, REACH).split(OUT_OF_REACH, 1).join('')
  const starts = [...clause.matchAll(PREPOSITION)].map((word) => word.index + word[0].length)
  return [RIGHT_AFTER.exec(tail)?.[0].length ?? 0, ...starts].map((start) => ({
    lead: cue + tail.slice(0, start),
    text: tail.slice(start),
  }))
}

const spotsBefore = (head: string): readonly Spot[] =>
  [...head.matchAll(/(?<![\d.:])\d/g)].map(({ index }) => ({
    lead: '',
    text: head.slice(index),
    span: head.length - index,
  }))

/** Every place in a text where a reset may be stated, most likely first. */
export const spotsIn = (text: string): readonly Spot[] => {
  const cues = (cue: RegExp): readonly RegExpExecArray[] =>
    [...text.matchAll(cue)].slice(0, MOST_CUES)
  return [
    ...cues(LEAD).flatMap(({ 0: cue, index }) =>
      spotsAfter(cue, text.slice(index + cue.length, index + cue.length + 2 * REACH)),
    ),
    ...cues(TRAIL).flatMap(({ index }) =>
      spotsBefore(text.slice(Math.max(0, index - REACH / 2), index).trimEnd()),
    ),
  ]
}

/** Whether something of this length, read at a spot, reaches a cue that follows it. */
export const fills = ({ span }: Spot, length: number): boolean => length >= (span ?? 0)
