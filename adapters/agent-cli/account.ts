// Which account a CLI's requests count against. When unsure, accounts are kept apart.
import path from 'node:path'
import type { Route } from '../../core/public.ts'
import { accountId } from '../node/index.ts'
import { cliNamed } from './clis.ts'
import { readCommandLine } from './headless/command-line.ts'
import type { RunContext } from './headless/driver.ts'
import { reroutingFiles, userOf, type Env } from './settings.ts'

/**
 * Names the endpoint and login that `claude`, `codex` or `opencode` would use in a folder, for a
 * `Route`. `args` is its command line. No login file is opened. Empty if the account is not known.
 */
export const cliAccount = async (
  cli: string,
  env: Env,
  cwd: string,
  args: readonly string[] = [],
): Promise<string> => {
  const known = cliNamed(cli)
  if (!known) return ''
  const { account, completion, headless } = known
  const user = userOf(env)
  const options = readCommandLine(args, headless.syntax)
    .parts.map(({ words }) => words.join(' '))
    .filter((option) => account.options.test(option))
  try {
    const project = await reroutingFiles(completion.project, cwd, user.home)
    // An option may name a file in the working folder.
    const chosen = options.length > 0 ? [cwd, ...options] : []
    const settings = JSON.stringify([await account.settings(user), project, chosen])
    // Settings may name the variable that holds the key.
    const named = new Set(settings.match(/\b[A-Z]\w+/g))
    // One that they set is counted already, and the CLI's own children have it in their environment.
    const set = new Set(settings.match(/\b[A-Z]\w+(?=\\*"\s*:)/g))
    const variables = Object.entries(env)
      .filter(([name]) => !set.has(name) && (account.variables.test(name) || named.has(name)))
      .flatMap(([name, value]) => (value ? [`${name}=${value}`] : []))
    return accountId(cli, settings, ...variables.toSorted())
  } catch {
    return ''
  }
}

/** For a CLI with several providers, each of which is then an account of its own. */
export const cliRouter = async (
  cli: string,
  env: Env,
  cwd: string,
): Promise<(provider: string, model: string) => Route> => {
  const login = await cliAccount(cli, env, cwd)
  return (provider, model) => ({ account: login && accountId(login, provider), provider, model })
}

/** Where a command's requests go. A refused turn may record no model, so it is named as chosen. */
export const cliRoute = async (args: readonly string[], context: RunContext): Promise<Route> => {
  const provider = path.parse(context.program).name
  const driver = cliNamed(provider)?.headless
  const model = await driver?.model(readCommandLine(args, driver.syntax), context).catch(() => '')
  const account = await cliAccount(provider, context.env, context.cwd, args)
  return { account, provider, model: model || 'default' }
}
