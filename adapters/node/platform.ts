import { homedir } from 'node:os'

/** Environment variables. Undefined unsets one. */
export type Env = Readonly<Record<string, string | undefined>>

/** Whether this is Windows itself. WSL is Linux. */
export const isWindows: boolean = process.platform === 'win32'

/** The user's home folder. On Windows that is the profile, whatever `HOME` a shell has set. */
export const homeFolder = (env: Env = process.env): string =>
  (isWindows ? env.USERPROFILE : env.HOME) || homedir()

/** The system's name for an error, such as `ENOENT`. Empty if it has none. */
export const errorCode = (error: unknown): string =>
  error instanceof Error && 'code' in error ? String(error.code) : ''
