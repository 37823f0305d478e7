import { readTranscript, transcriptLines, type Transcript } from '../agent-cli/index.ts'
import { systemClock } from '../node/index.ts'

const zone = systemClock.zone()

async function* withoutStarts(lines: AsyncIterable<string>): AsyncGenerator<string, void> {
  for await (const line of lines) if (!line.includes('"type":"task_started"')) yield line
}

/** How a rollout ends. A turn that we begin `early` would hide the end of the one before it. */
export const readRollout = (file: string, isEarly = false): Promise<Transcript | null> => {
  const lines = transcriptLines(file)
  return readTranscript(isEarly ? withoutStarts(lines) : lines, { zone, writtenAt: 0 })
}
