import { UsageError } from '../command.ts'

const PIECE = /'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)|[^\s'"\\]/gs
const WORD = new RegExp(`(?:${PIECE.source})+`, 'gs')

const unquoted = (piece: string, single?: string, double?: string, escaped?: string): string =>
  single ?? double?.replace(/\\(["\\])/g, '$1') ?? escaped ?? piece

/** The words of `--fallback`. Quotes and backslashes group them, and nothing is expanded. */
export const wordsOf = (command: string): readonly string[] => {
  if (command.replace(WORD, '').trim()) throw new UsageError('--fallback has an unclosed quote')
  const words = (command.match(WORD) ?? []).map((word) => word.replace(PIECE, unquoted))
  if (!words[0]) throw new UsageError("--fallback takes a command, such as 'claude -p'")
  return words
}
