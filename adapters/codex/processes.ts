// Codex tells a hook neither how it was started nor whether anyone is still at it. Its processes do.
import { planHeadless } from '../agent-cli/index.ts'
import { captureProcess, processIdentity } from '../node/index.ts'

/** An interactive Codex: the shared daemon, or a terminal that runs its threads itself. */
export interface Codex {
  readonly kind: 'daemon' | 'in-process'
  readonly identity: string
  readonly args: readonly string[]
}

const ps = async (...args: readonly string[]): Promise<readonly (readonly string[])[]> => {
  const { stdout } = await captureProcess('ps', ['-ww', ...args])
  return stdout.split('\n').map((line) => line.trim().split(/\s+/))
}

const isTerminal = (tty: string): boolean => /\w/.test(tty)

/** Null for `codex exec`, and for the private server of Paseo or an editor. They have other owners. */
export const codexAt = async (pid: number): Promise<Codex | null> => {
  const [[tty = '', ...words] = []] = await ps('-o', 'tty=', '-o', 'args=', '-p', String(pid))
  const args = words.slice(words.findIndex((word) => /(^|\/)codex[^/]*$/.test(word)) + 1)
  const identity = processIdentity(pid)
  if (args.includes('app-server')) {
    return args.includes('unix://') ? { kind: 'daemon', identity, args: [] } : null
  }
  const context = { program: 'codex', env: {}, cwd: '/', zone: 'UTC', startedAt: 0 }
  const isHeadless = planHeadless(args, context).kind !== 'unsupported' || args[0] === 'review'
  return isTerminal(tty) && !isHeadless ? { kind: 'in-process', identity, args } : null
}

/** The identity of every Codex that this user has in a terminal. */
export const codexTerminals = async (): Promise<readonly string[]> => {
  const user = String(process.getuid?.())
  const rows = await ps('-U', user, '-o', 'pid=', '-o', 'tty=', '-o', 'comm=')
  return rows
    .filter(([, tty = '', ...name]) => isTerminal(tty) && /(^|\/)codex[^/]*$/.test(name.join(' ')))
    .map(([pid]) => processIdentity(Number(pid)))
}
