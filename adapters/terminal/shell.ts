// Commands that we print, for someone to paste into Bash, zsh or PowerShell.
import path from 'node:path'
import { redact } from '../../core/public.ts'
import { isWindows } from '../node/index.ts'

const escaped = (character: string): string =>
  `'$'${Buffer.from(character).toString('hex').replace(/../g, '\\x$&')}''`

const forBash = (word: string): string =>
  /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word)
    ? word
    : `'${word.replaceAll("'", "'\\''").replace(/[\p{C}\p{Zl}\p{Zp}]/gu, escaped)}'`

/** PowerShell takes curly quotes for straight ones, and splits a bare `-a.b` in two. */
const forPowerShell = (word: string, at: number): string => {
  if (/^(--?[a-z][\w-]*|[a-z][\w.:\\/-]*)$/i.test(word)) return word
  const literal = `'${word.replace(/['‘-‛]/g, '$&$&')}'`
  const visible = literal.replace(
    /[\p{C}\p{Zl}\p{Zp}]/gu,
    (hidden) => `'+[char]::ConvertFromUtf32(${hidden.codePointAt(0) ?? 0})+'`,
  )
  return `${at === 0 ? '& ' : ''}${visible === literal ? literal : `(${visible})`}`
}

const SECRET_OPTION = /--[\w-]{0,40}(?:pass|password|passwd|secret|token|key)(?![\w-])/i

/** Settings for another program or a server. Any of their values may be a secret, under any name. */
const PASSED_ON =
  /\b(?:args|env|environment|set|command|\w{0,30}(?:headers|params|helper|token|secret|password))\\?["']?\s*[:=.]/i

const isSecretOption = (word: string): boolean => SECRET_OPTION.exec(word)?.[0] === word

const withoutSecrets = (word: string, before = ''): string => {
  if (isSecretOption(before)) return '[redacted]'
  if (isSecretOption(word) || !(PASSED_ON.test(word) || SECRET_OPTION.test(word)))
    return redact(word)
  return `${/^[\w.-]+=/.exec(word)?.[0] ?? ''}[redacted]`
}

const quoted = (words: readonly string[]): string =>
  words.map(isWindows ? forPowerShell : forBash).join(' ')

/** A command as one line. Secrets are left out, since scripts keep logs. */
export const shellLine = (words: readonly string[]): string =>
  quoted(words.map((word, at) => withoutSecrets(word, words[at - 1])))

/** Prints a transcript, whose random name is no secret. Every shell on Windows takes `/` too. */
export const catCommand = (file: string): string => quoted(['cat', file.replaceAll(path.sep, '/')])

/** A command of our own making, to be run in a folder. */
export const commandIn = (folder: string, words: readonly string[]): string =>
  [['cd', folder], words].map(quoted).join(isWindows ? '; ' : ' && ')
