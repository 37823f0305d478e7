import { homedir } from 'node:os'

/** Whether this is Windows itself. WSL is Linux. */
export const isWindows: boolean = process.platform === 'win32'

/** The user's home folder. On Windows that is the profile, whatever `HOME` a shell has set. */
export const homeFolder = (
  env: Readonly<Record<string, string | undefined>> = process.env,
): string => (isWindows ? env.USERPROFILE : env.HOME) || homedir()
