import type { Client, Remove } from './api.ts'
import { handoverOf, showHandovers } from './handover/index.tsx'
import { glanceOf } from './recap/panel.tsx'
import { showRecaps } from './recap/index.tsx'
import { createRecaps } from './recap/recaps.ts'
import { createBoard } from './resume/board.ts'
import { showResuming } from './resume/index.tsx'

/** Adds every feature to the app, and returns what removes them. */
export const start = (client: Client): Remove => {
  const board = createBoard(client)
  const recaps = createRecaps(client)
  const Handover = handoverOf(client, board)
  const removers = [
    ...showResuming(client, { board, Recap: glanceOf(recaps), Handover }),
    showHandovers(client, board, Handover),
    ...showRecaps(client, recaps, board),
    board.connect(),
    recaps.connect(),
  ]
  return () => removers.forEach((remove) => remove())
}
