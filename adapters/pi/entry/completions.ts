import { nameOf } from '../names.ts'
import type { Completion, Context } from '../pi.ts'

const SUBCOMMANDS = ['status', 'cancel', 'off', 'on', 'now', 'at', 'handover']
const RECAP_WORDS = ['local', 'history']

/** While pi shows a menu, Enter only picks from it, so a finished word must have none. */
const unlessFinished = (typed: string, names: readonly string[]): readonly string[] =>
  names.some((name) => name.toLowerCase() === typed) ? [] : names

const wordsFrom = (typed: string, words: readonly string[]): Completion[] =>
  unlessFinished(typed, words)
    .filter((name) => name.startsWith(typed))
    .map((name) => ({ value: name, label: name }))

/** What may follow `/recap`. */
export const recapCompletions = (typed: string): Completion[] =>
  wordsFrom(typed.trimStart().toLowerCase(), RECAP_WORDS)

/** What may follow `/autoresume`. */
export const completionsFor = (typed: string, ctx: Context | undefined): Completion[] => {
  const [word = '', model] = typed.trimStart().toLowerCase().split(/\s+/)
  if (model === undefined) return wordsFrom(word, SUBCOMMANDS)
  if (word !== 'handover' || !ctx) return []
  const models = ctx.modelRegistry
    .getAvailable()
    .filter(({ provider }) => provider !== ctx.model?.provider)
  return unlessFinished(model, models.map(nameOf))
    .filter((name) => name.toLowerCase().includes(model))
    .map((name) => ({ value: `handover ${name}`, label: name }))
}
