import { fileURLToPath } from 'node:url'
import { readTranscript, type Transcript } from '../../adapters/agent-cli/index.ts'

export const NOW = Date.parse('2027-01-02T14:50:00Z')
export const OPTIONS = { zone: 'Europe/Warsaw', writtenAt: NOW }

export const capture = (name: string): string =>
  fileURLToPath(new URL(`captures/${name}.jsonl`, import.meta.url))

/** Reads records given oldest first. A string stands for a raw line. */
export const read = async (records: readonly unknown[], exchanges = 0): Promise<Transcript> => {
  const lines = records.map((each) => (typeof each === 'string' ? each : JSON.stringify(each)))
  const transcript = await readTranscript(lines.reverse(), { ...OPTIONS, exchanges })
  if (!transcript) throw new Error('no turn was found')
  return transcript
}
