import type { Model } from './pi.ts'

/** The custom types of what we put in a session. Only `prompt` reaches the model. */
export const ENTRY = {
  prompt: 'autoresume',
  state: 'turnkeeper.resume',
  recaps: 'turnkeeper.recaps',
  fallback: 'turnkeeper.detour',
  line: 'turnkeeper.line',
  quit: 'turnkeeper.quit-mid-turn',
  handedBack: 'turnkeeper.handed-back',
  gaveWay: 'turnkeeper.gave-way',
} as const

export const nameOf = ({ provider, id }: Model): string => `${provider}/${id}`
