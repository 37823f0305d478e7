/** The custom types of what we put in a session. Only `prompt` reaches the model. */
export const ENTRY = {
  prompt: 'autoresume',
  state: 'turnkeeper.resume',
  recaps: 'turnkeeper.recaps',
  line: 'turnkeeper.line',
  quit: 'turnkeeper.quit-mid-turn',
  gaveWay: 'turnkeeper.gave-way',
} as const

export const SUBCOMMANDS = ['status', 'cancel', 'off', 'on', 'now'] as const
