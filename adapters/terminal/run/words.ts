import { isWindows } from '../../node/index.ts'
import { UsageError } from '../command.ts'

const PIECE = /'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)|[^\s'"\\]/gs
const WORD = new RegExp(`(?:${PIECE.source})+`, 'gs')

const unquoted = (piece: string, single?: string, double?: string, escaped?: string): string =>
  single ?? double?.replace(/\\(["\\])/g, '$1') ?? escaped ?? piece

/** The words of `--fallback`. Quotes and backslashes group them, and nothing is expanded. */
export const wordsOf = (typed: string): readonly string[] => {
  // On Windows a backslash belongs to a path, so each is escaped. Single quotes already keep it.
  const kept = (piece: string): string =>
    piece.startsWith("'") ? piece : piece.replaceAll('\\', '\\\\')
  const command = isWindows ? typed.replace(/'[^']*'|"[^"]*"|\\/g, kept) : typed
  if (command.replace(WORD, '').trim()) throw new UsageError('--fallback has an unclosed quote')
  const words = (command.match(WORD) ?? []).map((word) => word.replace(PIECE, unquoted))
  if (!words[0]) throw new UsageError("--fallback takes a command, such as 'claude -p'")
  return words
}
