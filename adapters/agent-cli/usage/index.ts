import type { UsageSource } from '../../../ports/public.ts'
import { cliAccount } from '../account.ts'
import { cliNamed } from '../clis.ts'
import { withIsolatedCli } from '../completion/isolated.ts'
import { userOf, type Env } from '../settings.ts'

const DEADLINE_MS = 30_000

/**
 * The engine's `usage` port, by the usage call of `claude` or `codex`. It asks no model and opens
 * no login file. The CLI runs away from any project, so a route whose account a project or an
 * option chose gets no figures. `program` is the CLI's path, if it is not on the PATH.
 */
export const cliUsage =
  (cli: string, env: Env = process.env, program: string = cli, signal?: AbortSignal): UsageSource =>
  async (route) => {
    const ask = cliNamed(cli)?.usage
    if (!ask || !route?.account) return []
    if (route.account !== (await cliAccount(cli, env, userOf(env).home))) return []
    const deadline = AbortSignal.timeout(DEADLINE_MS)
    const usage = await withIsolatedCli(
      program,
      env,
      AbortSignal.any([deadline, signal ?? deadline]),
      ask,
    )
    // Named here, since Node 20 may collect a timeout that only `AbortSignal.any` refers to.
    deadline.throwIfAborted()
    return usage ? [{ kind: 'usage', route, ...usage }] : []
  }
