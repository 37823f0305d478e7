import { constants, existsSync, openSync, readFileSync } from 'node:fs'
import { tmpdir, uptime } from 'node:os'
import path from 'node:path'
import { isWindows } from './platform.ts'

/** Among the fields of /proc/<pid>/stat that follow the state. */
const START_TIME = 18

/** The uptime and the clock drift apart, but two boots are further apart than this. */
const SAME_BOOT_S = 60

/** When a Linux process began, in ticks since boot. Undefined for a zombie; throws if there is none. */
export const processStart = (pid: number | string): string | undefined => {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8')
  const [state, ...fields] = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
  return state === 'Z' ? undefined : fields[START_TIME]
}

/** Process ids are handed out again after a boot, and in each new container. */
const birthOf = (pid: number): string => {
  if (process.platform !== 'linux') {
    process.kill(pid, 0)
    return String(Math.round(Date.now() / 1000 - uptime()))
  }
  const start = processStart(pid)
  const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim()
  return start === undefined ? 'dead' : `${boot}/${start}`
}

const birthIfAny = (pid: number): string | null => {
  try {
    return birthOf(pid)
  } catch {
    return null
  }
}

/** libuv's flags, which Node does not name: delete the file when it closes, and let nobody else. */
const [O_TEMPORARY, O_EXLOCK] = [0x40, 0x1000_0000]

/** Windows reuses an id within seconds. This file lasts exactly as long as this process does. */
const lifeSign = (): readonly string[] => {
  const file = path.join(tmpdir(), `turnkeeper-${process.pid}-${performance.timeOrigin}`)
  try {
    if (!existsSync(file)) openSync(file, constants.O_CREAT | O_TEMPORARY | O_EXLOCK)
    return [file]
  } catch {
    return []
  }
}

/** Names a process, by default this one, so that no later process with its id is taken for it. */
export const processIdentity = (pid: number = process.pid): string =>
  [pid, birthIfAny(pid) ?? '', ...(isWindows && pid === process.pid ? lifeSign() : [])].join(' ')

/** Whether the process that `processIdentity` named is still running. */
export const isProcessAlive = (identity: string): boolean => {
  const [pid = '', born = '', ...sign] = identity.split(' ')
  if (sign.length > 0 && !existsSync(sign.join(' '))) return false
  const birth = /^[1-9]\d*$/.test(pid) ? birthIfAny(Number(pid)) : null
  return birth !== null && (birth === born || Math.abs(Number(birth) - Number(born)) < SAME_BOOT_S)
}
