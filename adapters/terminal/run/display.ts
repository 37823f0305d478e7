import { endingOf, redact } from '../../../core/public.ts'
import type { ResumeSettings, Turn, Wait } from '../../../core/public.ts'
import { causeWords, createCountdown } from '../../../ports/host.ts'
import { isWindows } from '../../node/index.ts'
import type { Terminal } from '../command.ts'
import { quote } from '../wording.ts'

const CLEAR_LINE = '\r\x1b[K'

/** Our own output during a run. All of it goes to standard error. */
export interface RunDisplay {
  readonly say: (text: string) => void
  /** On a terminal, counts down to the end of a wait. */
  readonly countDown: (wait: Wait | null) => void
}

export const createDisplay = (terminal: Terminal, settings: ResumeSettings): RunDisplay => {
  const stderr = terminal.stream('stderr')
  let shown = ''
  const draw = (text = ''): void => {
    if (!stderr.isTTY || terminal.env.TERM === 'dumb') return
    stderr.write(shown ? CLEAR_LINE + text : text)
    shown = text
  }
  return {
    countDown: createCountdown(terminal.clock, () => settings, draw),
    say: (text) => {
      const countdown = shown
      draw()
      terminal.warn(`turnkeeper: ${text}`)
      draw(countdown)
    },
  }
}

/** How a turn ended, with its error. */
export const reasonOf = (turn: Turn): string => {
  const message = turn.outcome.kind === 'failed' && quote(turn.outcome.failure.text)
  return [causeWords(endingOf(turn)).headline, message].filter(Boolean).join(' · ')
}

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

/** A command as one line for Bash, zsh or PowerShell. Secrets are left out, since scripts keep logs. */
export const shellLine = (words: readonly string[]): string =>
  words
    .map((word, at) => withoutSecrets(word, words[at - 1]))
    .map(isWindows ? forPowerShell : forBash)
    .join(' ')
