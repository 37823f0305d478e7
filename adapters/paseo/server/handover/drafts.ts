import { createKeyQueue, createTypedStore, draftFormat } from '../../../../ports/host.ts'
import { LONGEST_BRIEF, type HandoverDraft } from '../../../../ports/host.ts'
import { fileStore } from '../../../node/index.ts'
import { keepDraft } from '../../shared/handover.ts'
import { detach, log } from '../daemon/calls.ts'
import type { Plugin } from '../plugin.ts'

/** Each agent's unsent handover. It is kept until the work is handed over, finished or archived. */
export interface Drafts {
  readonly load: (agent: string) => Promise<HandoverDraft | null>
  readonly discard: (agent: string) => void
}

export const serveDrafts = ({ daemon, engine }: Plugin): Drafts => {
  const files = fileStore(daemon.folder('drafts'))
  const store = createTypedStore(files, draftFormat, (id, problem) => log(`${id}: ${problem}`))
  const inOrder = createKeyQueue()
  const save = (id: string, draft: HandoverDraft | null) => inOrder(id, () => store.save(id, draft))
  const discard = (id: string): void => detach(save(id, null))

  daemon.answer(keepDraft, async ({ agentId, draft }) => {
    // One that is too long to send stays in its app, to be cut.
    if ((draft?.brief?.length ?? 0) > LONGEST_BRIEF) return {}
    const problem = await save(agentId, draft)
    if (problem !== null) throw new Error(`The draft was not saved: ${problem}`)
    return {}
  })
  engine.subscribe((event) => {
    if (event.kind === 'ended' && event.end.ending.kind === 'finished') discard(event.agent)
  })
  daemon.roster.listen((id, agent) => agent ?? discard(id))
  const dropArchived = async (): Promise<void> => {
    for (const id of await files.keys()) if (!daemon.roster.get(id)) await daemon.roster.refresh(id)
  }
  detach(daemon.connected.then(dropArchived))

  return {
    discard,
    load: async (id) => {
      const draft = await inOrder(id, () => store.load(id))
      return typeof draft === 'object' ? draft : null
    },
  }
}
