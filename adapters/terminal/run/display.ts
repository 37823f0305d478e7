import { countdownOf, endingOf, pendingWait, redact } from '../../../core/index.ts'
import type { ResumeSettings, ResumeState, Turn } from '../../../core/index.ts'
import type { Terminal } from '../command.ts'
import { headlineOf, quote } from '../wording.ts'

const CLEAR_LINE = '\r\x1b[K'

/** Our own output during a run. All of it goes to standard error. */
export interface RunDisplay {
  readonly say: (text: string) => void
  /** On a terminal, counts down the state's wait, if it has one. */
  readonly show: (state: ResumeState) => void
}

export const displayOn = (terminal: Terminal, settings: ResumeSettings): RunDisplay => {
  const { clock } = terminal
  let cancel: (() => void) | undefined

  const clear = (): void => {
    if (cancel) terminal.stream('stderr').write(CLEAR_LINE)
    cancel?.()
    cancel = undefined
  }

  const show = (state: ResumeState): void => {
    clear()
    const wait = pendingWait(state)
    if (!wait || !terminal.stream('stderr').isTTY || terminal.env.TERM === 'dumb') return
    const now = clock.now()
    const { text, staleAt } = countdownOf(wait, { now, zone: clock.zone(), settings })
    if (staleAt === Infinity) return
    terminal.stream('stderr').write(text)
    cancel = clock.after(staleAt - now, () => show(state))
  }

  return {
    show,
    say: (text) => {
      clear()
      terminal.warn(`turnkeeper: ${text}`)
    },
  }
}

/** How a turn ended, with its error. */
export const reasonOf = (turn: Turn): string => {
  const message = turn.outcome.kind === 'failed' && quote(turn.outcome.failure.text)
  return [headlineOf(endingOf(turn)), message].filter(Boolean).join(' · ')
}

const escaped = (character: string): string =>
  `'$'${Buffer.from(character).toString('hex').replace(/../g, '\\x$&')}''`

const quoted = (word: string): string =>
  /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word)
    ? word
    : `'${word.replaceAll("'", "'\\''").replace(/[\p{C}\p{Zl}\p{Zp}]/gu, escaped)}'`

const SECRET_OPTION = /--[\w-]{0,40}(?:pass|password|passwd|secret|token|key)(?![\w-])/i

/** Settings for another program or a server. Any of their values may be a secret, under any name. */
const PASSED_ON = /\b(?:args|env|command|\w{0,20}(?:headers|params|helper))\\?["']?\s*[:=.]/i

const isSecretOption = (word: string): boolean => SECRET_OPTION.exec(word)?.[0] === word

const withoutSecrets = (word: string, before = ''): string => {
  if (isSecretOption(before)) return '[redacted]'
  if (isSecretOption(word) || !(PASSED_ON.test(word) || SECRET_OPTION.test(word)))
    return redact(word)
  return `${/^[\w.-]+=/.exec(word)?.[0] ?? ''}[redacted]`
}

/** A command as one line for Bash or zsh. Secrets are left out, since scripts keep logs. */
export const shellLine = (words: readonly string[]): string =>
  words.map((word, at) => quoted(withoutSecrets(word, words[at - 1]))).join(' ')
