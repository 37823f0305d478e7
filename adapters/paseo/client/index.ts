import type { Client, Remove } from './api.ts'
import { showHandovers } from './handover/index.tsx'
import { showResuming } from './resume/index.tsx'
import { createBoard } from './resume/board.ts'

/** Adds every feature to the app, and returns what removes them. */
export const start = (client: Client): Remove => {
  const board = createBoard(client)
  const removers = [...showResuming(client, board), showHandovers(client, board), board.connect()]
  return () => removers.forEach((remove) => remove())
}
