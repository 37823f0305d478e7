// Codex does not tell a hook how it was started. Its command line does.
import { planHeadless } from '../agent-cli/index.ts'
import { isWindows, listProcesses, processIdentity, type ListedProcess } from '../node/index.ts'

/** An interactive Codex: the shared daemon, or a terminal. */
export interface Codex {
  readonly kind: 'daemon' | 'terminal'
  readonly pid: number
  readonly identity: string
  readonly args: readonly string[]
}

const isProgram = (word: string): boolean => /(^|["\\/])codex(-[\w-]+)?(\.exe|\.js)?"?$/.test(word)

/** Null for `codex exec`, and for the private server of Paseo or an editor. They have other owners. */
const codexIn = ({ pid, words, hasTerminal }: ListedProcess): Codex | null => {
  if (!words.some(isProgram)) return null
  const args = words.slice(words.findIndex(isProgram) + 1)
  const named = { pid, identity: processIdentity(pid) }
  if (args.includes('app-server'))
    return args.includes('unix://') ? { ...named, kind: 'daemon', args: [] } : null
  const context = { program: 'codex', env: {}, cwd: '/', zone: 'UTC', startedAt: 0 }
  const isHeadless = planHeadless(args, context).kind !== 'unsupported' || args[0] === 'review'
  return hasTerminal && !isHeadless ? { ...named, kind: 'terminal', args } : null
}

/** The Codex that ran a hook. On Windows, a shell stands between them. */
export const codexAbove = async (parent: number): Promise<Codex | null> => {
  const byId = new Map((await listProcesses()).map((each) => [each.pid, each]))
  const codex = byId.get(isWindows ? (byId.get(parent)?.parent ?? NaN) : parent)
  return codex ? codexIn(codex) : null
}

/** The identity of every Codex that this user has in a terminal. */
export const codexTerminals = async (): Promise<readonly string[]> =>
  (await listProcesses())
    .map(codexIn)
    .flatMap((codex) => (codex?.kind === 'terminal' ? [codex.identity] : []))
