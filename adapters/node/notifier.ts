import { unescape } from 'node:querystring'
import { readNotifySettings, type Notification } from '../../core/public.ts'
import type { Notifier } from '../../ports/public.ts'
import { readMachineSettings } from './machine.ts'
import type { Env } from './platform.ts'
import { captureProcess } from './process.ts'

const PATIENCE_MS = 10_000

/** The address is left out of every error, as a topic's name is its password. */
const post = async (url: string, { message }: Notification): Promise<void> => {
  if (!URL.canParse(url)) throw new Error('notify.url is not a valid address')
  const address = new URL(url)
  // `fetch` refuses an address with a login in it.
  const login = Buffer.from(unescape(`${address.username}:${address.password}`)).toString('base64')
  const authorization =
    address.username || address.password ? { authorization: `Basic ${login}` } : {}
  address.username = address.password = ''
  const response = await fetch(address, {
    method: 'POST',
    headers: { 'content-type': 'text/plain; charset=utf-8', title: 'turnkeeper', ...authorization },
    body: message,
    redirect: 'manual',
    signal: AbortSignal.timeout(PATIENCE_MS),
  }).catch(() => null)
  await response?.body?.cancel()
  if (!response) throw new Error('notify.url could not be reached, or did not answer in 10 s')
  if (!response.ok) throw new Error(`notify.url answered with status ${response.status}`)
}

/** Notifies as the machine's settings file says, which is read afresh for each message. */
export const createNotifier = (env: Env = process.env): Notifier => {
  const run = async (
    [program = '', ...args]: readonly string[],
    notification: Notification,
  ): Promise<void> => {
    const options = {
      env,
      input: `${JSON.stringify(notification)}\n`,
      signal: AbortSignal.timeout(PATIENCE_MS),
    }
    const { code } = await captureProcess(program, args, options).catch((error: unknown) => {
      throw new Error(
        `notify.command could not be run: ${error instanceof Error ? error.message : ''}`,
      )
    })
    if (code !== 0) throw new Error(`notify.command exited with code ${code}`)
  }

  return {
    settings: () => readNotifySettings(readMachineSettings(env).settings),
    deliver: async (notification, { command, url }) => {
      const all = [
        ...(command.length > 0 ? [run(command, notification)] : []),
        ...(url ? [post(url, notification)] : []),
      ]
      // One receiver's failure must not cut the other short.
      await Promise.allSettled(all)
      await Promise.all(all)
    },
  }
}
