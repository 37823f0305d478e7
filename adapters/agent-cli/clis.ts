// One record for each CLI. To support another, add its folder and a record here.
import { claudeCompletion } from './claude/completion.ts'
import { claudeHeadless } from './claude/headless.ts'
import { claudeAccount } from './claude/settings.ts'
import { claudeUsage } from './claude/usage.ts'
import { codexCompletion } from './codex/completion.ts'
import { codexHeadless } from './codex/headless.ts'
import { codexAccount } from './codex/settings.ts'
import { codexUsage } from './codex/usage.ts'
import type { CompletionDriver } from './completion/driver.ts'
import type { HeadlessDriver } from './headless/driver.ts'
import { opencodeCompletion } from './opencode/completion.ts'
import { opencodeHeadless } from './opencode/headless.ts'
import { opencodeAccount } from './opencode/settings.ts'
import type { AccountSources } from './settings.ts'
import type { UsageDriver } from './usage/driver.ts'

/** How to run one CLI, and whose account that spends. */
export interface AgentCli {
  readonly account: AccountSources
  readonly completion: CompletionDriver
  readonly headless: HeadlessDriver
  /** None if it has no usage call. */
  readonly usage?: UsageDriver
}

/** By the name of the command. */
export const CLIS: Readonly<Record<'claude' | 'codex' | 'opencode', AgentCli>> = {
  claude: {
    account: claudeAccount,
    completion: claudeCompletion,
    headless: claudeHeadless,
    usage: claudeUsage,
  },
  codex: {
    account: codexAccount,
    completion: codexCompletion,
    headless: codexHeadless,
    usage: codexUsage,
  },
  opencode: {
    account: opencodeAccount,
    completion: opencodeCompletion,
    headless: opencodeHeadless,
  },
}

export const cliNamed = (name: string): AgentCli | undefined =>
  new Map(Object.entries(CLIS)).get(name)
