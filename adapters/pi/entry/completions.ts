import { nameOf, SUBCOMMANDS } from '../names.ts'
import type { Completion, Context } from '../pi.ts'

/** What may follow `/autoresume`. */
export const completionsFor = (typed: string, ctx: Context | undefined): Completion[] => {
  const [word = '', model] = typed.trimStart().toLowerCase().split(/\s+/)
  if (model === undefined)
    return SUBCOMMANDS.filter((name) => name.startsWith(word)).map((name) => ({
      value: name,
      label: name,
    }))
  if (word !== 'handover' || !ctx) return []
  return ctx.modelRegistry
    .getAvailable()
    .filter(({ provider }) => provider !== ctx.model?.provider)
    .map(nameOf)
    .filter((name) => name.toLowerCase().includes(model))
    .map((name) => ({ value: `handover ${name}`, label: name }))
}
