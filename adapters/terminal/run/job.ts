// A job as one process holds it: the user's command, its fallbacks, and which of them has the work.
import { handoverBrief, type Route, type Templates } from '../../../core/public.ts'
import { withoutOurPrompts } from '../../../ports/host.ts'
import type { Clock, ModelHost, Store } from '../../../ports/public.ts'
import { cliRoute, planHeadless, type ResumableRun } from '../../agent-cli/index.ts'
import type { RunContext } from '../../agent-cli/index.ts'
import { findProgram } from '../../node/index.ts'
import type { Terminal } from '../command.ts'
import { catCommand } from '../shell.ts'
import type { StoredCommand, StoredJob } from './jobs.ts'
import type { GivenSettings } from './options.ts'

/** One command of a job, and how far it has got. */
export interface Worker extends Omit<StoredCommand, 'account'> {
  /** As `provider/model`, and unlike any other's of its job. */
  readonly name: string
  readonly route: Route
  readonly run: ResumableRun
  readonly service: string | undefined
}

/** Where and how a job was started. */
export interface Origin {
  readonly cwd: string
  readonly env: Terminal['env']
  readonly startedAt: number
  readonly given: GivenSettings
}

export interface Job extends Origin {
  readonly first: Worker
  /** The first, and then each fallback. */
  readonly workers: readonly Worker[]
  current: Worker
}

/** A command, with whatever was stored of it. */
export type Planned = Pick<StoredCommand, 'program' | 'args'> & Partial<StoredCommand>

/** A fallback whose session cannot be followed still gets the work, once. */
const unfollowed = (args: readonly string[]): ResumableRun => ({
  args,
  singleResult: false,
  announcedOn: undefined,
  session: () => Promise.resolve(undefined),
  endOf: () => Promise.resolve(undefined),
  boundsLeft: () => Promise.resolve([]),
  resumeArgs: () => args,
})

/** Finding the zone starts Intl, which is slow, so that waits until the CLI has been launched. */
export const contextOf = (program: string, origin: Origin, clock: Clock): RunContext => ({
  ...origin,
  program,
  get zone() {
    return clock.zone()
  },
})

export const createJob = async (
  [command, ...fallbacks]: readonly [Planned, ...Planned[]],
  origin: Origin,
  clock: Clock,
): Promise<Job> => {
  const names = new Set<string>()
  const workerFor = async ({ program, args, ...known }: Planned): Promise<Worker> => {
    const context = contextOf(program, origin, clock)
    const plan = planHeadless(args, context)
    const route = await cliRoute(args, context)
    const plain = `${route.provider}/${route.model}`
    const name = names.has(plain) ? `${plain} (fallback ${names.size})` : plain
    names.add(name)
    const run = plan.kind === 'resumable' ? plan.run : unfollowed(args)
    const service = 'service' in plan ? plan.service : undefined
    const { session = null, launchedAt = null, endedAt = null } = known
    return { program, args, session, launchedAt, endedAt, name, route, run, service }
  }
  const first = await workerFor(command)
  const workers = [first]
  for (const fallback of fallbacks) workers.push(await workerFor(fallback))
  return { ...origin, first, workers, current: first }
}

export const toStored = (id: string, job: Job): Omit<StoredJob, 'owner'> => {
  const { cwd, startedAt, given, workers, current } = job
  const commands = workers.map(({ program, args, run, route, session, ...times }) => ({
    // Cron's PATH is not the user's.
    program: findProgram(program, job) ?? program,
    args: session === null ? args : run.resumeArgs(session),
    account: route.account,
    session,
    launchedAt: times.launchedAt,
    endedAt: times.endedAt,
  }))
  return { id, cwd, startedAt, given, commands, current: workers.indexOf(current) }
}

/** To the engine, each command is a model that the job can change to. */
export const modelsOf = (job: Job, store: Store): ModelHost => ({
  store,
  current: () => ({ name: job.current.name, effort: '' }),
  // A brief fits any model.
  catalogue: () => ({
    models: job.workers.map(({ name, route }) => ({ name, route, contextWindow: Infinity })),
    tokens: 0,
  }),
  switchTo: (_, name) => {
    job.current = job.workers.find((each) => each.name === name) ?? job.current
    return Promise.resolve()
  },
})

/** What a command is told of the work that another of its job has done. */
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
