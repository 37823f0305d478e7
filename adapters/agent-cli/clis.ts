// One record for each CLI. To support another, add its folder and a record here.
import { claudeCompletion } from './claude/completion.ts'
import { claudeHeadless } from './claude/headless.ts'
import { claudeAccount, claudeFiles, claudeFolder } from './claude/settings.ts'
import { claudeUsage } from './claude/usage.ts'
import { codexCompletion } from './codex/completion.ts'
import { codexHeadless } from './codex/headless.ts'
import { codexAccount, codexFolder } from './codex/settings.ts'
import { codexFiles } from './codex/transcript-files.ts'
import { codexUsage } from './codex/usage.ts'
import type { CompletionDriver } from './completion/driver.ts'
import type { HeadlessDriver } from './headless/driver.ts'
import { opencodeCompletion } from './opencode/completion.ts'
import { opencodeHeadless } from './opencode/headless.ts'
import { opencodeAccount } from './opencode/settings.ts'
import type { AccountSources, User } from './settings.ts'
import type { UsageDriver } from './usage/driver.ts'

/** Where a CLI's transcripts are. */
export interface Transcripts {
  readonly folder: (user: User) => string
  /** The paths in that folder at which a session may be. */
  readonly files: (folder: string, session: string) => Promise<readonly string[]>
}

/** All that is known about one CLI. */
export interface AgentCli {
  /** None if it keeps its sessions in a database. */
  readonly transcripts?: Transcripts
  readonly account: AccountSources
  readonly completion: CompletionDriver
  readonly headless: HeadlessDriver
  /** None if it has no usage call. */
  readonly usage?: UsageDriver
}

const claudeTranscripts: Transcripts = {
  folder: claudeFolder,
  files: claudeFiles,
}

const codexTranscripts: Transcripts = {
  folder: codexFolder,
  files: codexFiles,
}

/** By the name of the command. */
export const CLIS: Readonly<Record<'claude' | 'codex' | 'opencode', AgentCli>> = {
  claude: {
    transcripts: claudeTranscripts,
    account: claudeAccount,
    completion: claudeCompletion,
    headless: claudeHeadless,
    usage: claudeUsage,
  },
  codex: {
    transcripts: codexTranscripts,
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

/** Readers use this part alone, so that their bundles leave out the code that runs a CLI. */
export const TRANSCRIPTS = { claude: claudeTranscripts, codex: codexTranscripts }

export const cliNamed = (name: string): AgentCli | undefined =>
  new Map(Object.entries(CLIS)).get(name)
