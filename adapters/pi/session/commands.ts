// pi has no event for another extension's command, though a turn that it begins is the user's own.
import type { Context } from '../pi.ts'

/** A turn that begins later than this after a command is not taken for its work. */
const COMMAND_MS = 2000

export interface Commands {
  /** Whether a command has just been entered in the terminal. Each counts once. */
  readonly take: () => boolean
  readonly close: () => void
}

export const watchCommands = ({ ui }: Context): Commands => {
  let enteredAt = 0
  return {
    close: ui.onTerminalInput((data) => {
      if (data === '\r' && ui.getEditorText().startsWith('/')) enteredAt = Date.now()
    }),
    take: () => {
      const isRecent = Date.now() - enteredAt < COMMAND_MS
      enteredAt = 0
      return isRecent
    },
  }
}
