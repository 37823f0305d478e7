// How much a request says, for someone who has not seen what came before it.
import { wordsIn } from './words.ts'

const setOf = (words: string): ReadonlySet<string> => new Set(wordsIn(words))

/** Words that agree, thank, urge on or hold a sentence together, and name no work. */
const EMPTY = setOf(`
  y n yes yeah yep yup ya no nope ok okay k sure fine good great nice cool perfect awesome right
  alright correct exactly agreed approved lgtm thanks thank thx ty please pls plz sorry hi hello hey
  hmm oh ah well continue proceed resume retry try go going ahead on keep carry again next done
  finish pick left off where stopped sounds looks makes sense work works working do does did doing it its
  it's that that's this these those them they both all one option a an the and or but so then now
  also too just first to of for in with as at is are was be i i'd i'm me my we us you your let let's
  lets can could would will should want like from up there here
  ja nein bitte danke weiter mach weitermachen oui non merci continuer vas-y d'accord sí si vale
  gracias por favor continúa continua continuar sigue dale sim obrigado grazie
  да нет ок давай продолжай продолжи дальше спасибо 네 예 응 계속 계속해 계속해줘 진행해`)

/** The same, in languages without spaces. */
const EMPTY_UNSPACED =
  /继续|繼續|好的|是的|可以|谢谢|謝謝|[请請好吧嗯对對](?=\P{L}|$|继|繼)|はい|いいえ|続けて|続行|進めて|ください|お願いします|ありがとう(?:ございます)?|了解|ต่อเลย|ทำต่อ|ใช่|ครับ|ค่ะ/gu

/** Steps that follow any work, and so do not say which. */
const ROUTINE = setOf(`
  commit push pr branch merge rebase open create make draft run rerun test tests lint changes change
  fix add update implement apply address check issue issues things everything rest remaining start
  implementing suggestion suggestions item items step steps point points`)

const POINTS_BACK = /\b(?:it|this|(?<!\ban? \w+ )that|these|those|them|they|again|the same)\b/i

/** "Address them, but…", "That would still…", "4 seems best": however long, it is about something said before. */
const OPENS_BACKWARDS =
  /^(?:(?:but|and|so) )?(?:that|it|\d (?:seems|sounds|looks|is)|\S+ (?:them|it|those))\b/i

/** Words to put somewhere, with no word of where. */
const ONLY_QUOTED = /^["“][^"“”]*["”]\.?$/

/** Why the work paused, which is no part of it. */
const EXCUSE = /\b(?:i|you|we) (?:hit|reached) (?:my|your|our|the|a) (?:\w+ )?limit\b/g

/** Commands that manage the session itself. */
const HOUSEKEEPING =
  /^\/(?:add-dir|agents|autoresume|clear|compact|config|context|cost|doctor|effort|exit|export|fast|help|hooks|ide|login|logout|mcp|memory|model|new|permissions|plugins?|quit|recap|rename|resume|rewind|status|tasks|theme|usage)(?!\S)/

export const COMMAND = /^\/[a-z][\w:-]*(?!\S)/i

/**
 * `nothing`: "yes", "go on". `little` leans on earlier work: "commit this", "fix issue 1".
 * `some` names a step: "fix the login bug". `enough` describes work.
 */
export type Substance = 'nothing' | 'little' | 'some' | 'enough'

const wordsOf = (text: string): readonly string[] => {
  const bare = text
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(EXCUSE, ' ')
    .replace(EMPTY_UNSPACED, ' ')
  return wordsIn(bare.replace(/[^\p{L}\p{M}\p{N}'_/-]/gu, ' ')).filter(
    (word) => /\p{L}./u.test(word) && !EMPTY.has(word),
  )
}

/** Whether two requests name the same thing. Short words are too common to show it. */
export const shareSubject = (one: string, other: string): boolean => {
  const names = new Set(wordsOf(one).filter((word) => word.length > 5 && !ROUTINE.has(word)))
  return wordsOf(other).some((word) => names.has(word))
}

export const substanceOf = (text: string): Substance => {
  if (HOUSEKEEPING.test(text)) return 'nothing'
  const words = wordsOf(text)
  if (words.length === 0) return /\d\D+\d/.test(text) ? 'little' : 'nothing'
  if (ONLY_QUOTED.test(text)) return 'little'
  const named = words.filter((word) => !ROUTINE.has(word)).length
  const needed = OPENS_BACKWARDS.test(text) ? 15 : POINTS_BACK.test(text) ? 6 : 2
  if (named < needed && !COMMAND.test(text)) return 'little'
  return named < 4 && !COMMAND.test(text) ? 'some' : 'enough'
}
