// Telling a CLI's options from its prompt, so that a resume can keep the first and drop the second.
import { parseArgs } from 'node:util'

/** A CLI's options by the words that they take, as names with spaces between. */
export interface Syntax {
  readonly none?: string
  readonly one?: string
  /** One word, unless it looks like an option. */
  readonly optional?: string
  readonly many?: string
  /** Only `true` or `false`. */
  readonly toggle?: string
}

/** An option with its values, or, with no name, a word that belongs to none. */
export interface Part {
  readonly name: string | undefined
  readonly value: string | undefined
  readonly words: readonly string[]
  /** The position of its first word. */
  readonly index: number
}

export interface CommandLine {
  readonly args: readonly string[]
  /** Up to any `--`, after which all is prompt. */
  readonly parts: readonly Part[]
  /** An unknown option that may or may not take what follows it. */
  readonly doubtful: string | undefined
}

type Arity = keyof Syntax

const ARITIES: readonly Arity[] = ['none', 'one', 'optional', 'many', 'toggle']

const namesIn = (list = ''): readonly string[] => list.split(/\s+/).filter(Boolean)

/** Whether an option takes a word that follows it. `parseArgs` has dealt with those of `one`. */
const takes = (arity: Arity | undefined, { name, words }: Part, word: string): boolean => {
  if (words[0] !== name) return false
  if (arity === 'many') return true
  if (words.length > 1) return false
  return arity === 'optional' || (arity === 'toggle' && /^(true|false)$/.test(word))
}

const partsOf = (args: readonly string[], valued: readonly string[]): readonly Part[] => {
  const options = Object.fromEntries(
    valued.map((name) => [name.replace(/^--?/, ''), { type: 'string' } as const]),
  )
  const { tokens } = parseArgs({ args: [...args], options, strict: false, tokens: true })
  const end = tokens.find(({ kind }) => kind === 'option-terminator')?.index ?? args.length

  return tokens.flatMap((token): readonly Part[] => {
    const { index } = token
    if (token.kind === 'option-terminator' || index > end) return []
    if (token.kind === 'positional')
      return [{ name: undefined, value: token.value, words: [token.value], index }]
    const { rawName: name, value } = token
    if (value === undefined) return [{ name, value, words: [name], index }]
    const joined = `${name}${name.startsWith('--') ? '=' : ''}${value}`
    return [{ name, value, words: token.inlineValue ? [joined] : [name, value], index }]
  })
}

export const readCommandLine = (args: readonly string[], syntax: Syntax): CommandLine => {
  const arities = new Map(
    ARITIES.flatMap((arity) => namesIn(syntax[arity]).map((name) => [name, arity] as const)),
  )
  const parts: Part[] = []
  for (const part of partsOf(args, namesIn(syntax.one))) {
    const last = parts.at(-1)
    const word = part.name === undefined ? part.value : undefined
    if (last?.name && word !== undefined && takes(arities.get(last.name), last, word))
      parts.splice(-1, 1, { ...last, value: word, words: [...last.words, word] })
    else parts.push(part)
  }

  const doubtful = parts.find(({ name, value }, at) => {
    if (name === undefined || arities.has(name)) return false
    const next = parts[at + 1]
    // A short one may be the start of a value, or of a prompt that begins with a dash.
    return !/^--[\w-]+$/.test(name) || (value === undefined && next && next.name === undefined)
  })
  return { args, parts, doubtful: doubtful?.name }
}

/** The last use of any of these options. */
export const optionIn = ({ parts }: CommandLine, names: string): Part | undefined =>
  parts.findLast(({ name = '' }) => namesIn(names).includes(name))

/** The words that belong to no option: subcommands, then the prompt. */
export const operandsIn = ({ parts }: CommandLine): readonly Part[] =>
  parts.filter(({ name }) => name === undefined)

/** The subcommand and every option but those named, in their order. */
export const keptWords = (line: CommandLine, dropped: string, subcommand?: Part): string[] =>
  line.parts
    .filter((part) => (part.name ? !namesIn(dropped).includes(part.name) : part === subcommand))
    .flatMap(({ words }) => words)
