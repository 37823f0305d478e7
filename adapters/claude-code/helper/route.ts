// The session's account and model, named as `turnkeeper run` names them, so that both share a queue.
import type { Route, Usage } from '../../../core/public.ts'
import { cliRoute, planWindows } from '../../agent-cli/index.ts'
import { listProcesses, systemClock as clock } from '../../node/index.ts'
import type { EndedRequest, Snapshot } from '../link.ts'

/** A mod is not shown Claude Code's options, which may choose the model or the login. */
const parentArguments = async (): Promise<readonly string[]> => {
  const listed = await listProcesses().catch(() => [])
  return listed.find(({ pid }) => pid === process.ppid)?.words.slice(1) ?? []
}

/** Each call reads the login afresh, as `/login` can change it. */
export const createRouter = (): ((session: Snapshot) => Promise<Route>) => {
  const args = parentArguments()
  let firstChoice: string | undefined
  return async ({ cwd, model, firstModel, token }) => {
    const env = { ...process.env, CLAUDE_CODE_OAUTH_TOKEN: token }
    const context = { program: 'claude', env, cwd, zone: clock.zone(), startedAt: clock.now() }
    const route = await cliRoute(await args, context)
    // `/model` in any session rewrites the setting, which then says nothing of this one.
    if (model === firstModel) return { ...route, model: (firstChoice ??= route.model) }
    return model.includes(route.model) ? route : { ...route, model }
  }
}

/**
 * What a request showed of the account. Null after a failure with room, which may be old news.
 * A mod is not told of paid extra usage, but past a full window only that gets a reply.
 */
export const usageIn = ({ rateLimits, replied }: EndedRequest): Usage | null => {
  const windows = planWindows(
    rateLimits.map(({ kind, percentUsed, resetsAt }) => ({
      id: kind,
      usedPct: percentUsed,
      resetsAt,
    })),
  )
  const isFull = windows.some(({ usedPercent }) => usedPercent >= 100)
  return replied || isFull ? { windows, paid: replied && isFull, inferred: true } : null
}
