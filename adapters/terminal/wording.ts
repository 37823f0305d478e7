import { stripVTControlCharacters } from 'node:util'
import { redact } from '../../core/public.ts'
import { plainLine } from '../../ports/host.ts'

const LONGEST_QUOTE = 300

/** A message without its secrets. A long one keeps both ends, since its cause may be at either. */
export const quote = (text: string): string => {
  const line = redact(plainLine(stripVTControlCharacters(text)))
  const half = LONGEST_QUOTE / 2
  return line.length > LONGEST_QUOTE ? `${line.slice(0, half)} … ${line.slice(-half)}` : line
}
