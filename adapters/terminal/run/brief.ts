// What a command is told of the work that the others of its job have done.
import { handoverBrief, type Templates } from '../../../core/public.ts'
import { withoutOurPrompts } from '../../../ports/host.ts'
import { catCommand } from '../shell.ts'
import type { Job, Worker } from './job.ts'

const briefOf = async (worker: Worker, job: Job, templates: Templates): Promise<string> => {
  const history = await worker.run.history?.(worker.session ?? '', Infinity)
  // Only the first session holds the request.
  if (!history && worker === job.first) throw new Error('its session could not be read')
  const all = withoutOurPrompts(history?.items ?? [], templates)
  // A session that exists has the request already, and a fallback's prompts are our own briefs.
  const isRequestNew = worker === job.first && job.current.session === null
  const summary = all.flatMap((item) => (item.kind === 'assistant' ? [item.text] : [])).at(-1)
  return handoverBrief({
    provider: worker.route.provider,
    items: all.filter(({ kind }) => isRequestNew || kind !== 'user'),
    recap: summary ? { summary, next: null } : undefined,
    commands: history ? [catCommand(history.file)] : [],
  })
}

/** The current command's input: a brief of each that has worked since it did, or else `prompt`. */
export const inputFor = async (job: Job, prompt: string, templates: Templates): Promise<string> => {
  const { session, launchedAt } = job.current
  const since = session === null ? 0 : (launchedAt ?? 0)
  const others = job.workers.filter((each) => each.session && (each.launchedAt ?? 0) > since)
  const briefs = await Promise.all(others.map((each) => briefOf(each, job, templates)))
  return briefs.join('\n\n---\n\n') || prompt
}
