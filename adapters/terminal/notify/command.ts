import path from 'node:path'
import { createNotifier, machineFolder, readMachineSettings } from '../../node/index.ts'
import { parse, UsageError, type Run } from '../command.ts'
import { say } from '../wording.ts'

export const help = `Sends a test notification to notify.command and notify.url.

Usage: turnkeeper notify --test

Exits 1 if neither is set or one of them fails, and 2 on misuse.`

const TEST = { event: 'test', agent: '', message: 'turnkeeper: notifications work' } as const

export const run: Run = async (args, terminal) => {
  const { env, print } = terminal
  const { values, positionals } = parse(args, { test: { type: 'boolean' } })
  if (!values.test || positionals.length > 0) throw new UsageError('notify takes only --test')
  const notifier = createNotifier(env)
  const { settings, problems } = notifier.settings()
  for (const problem of [...readMachineSettings(env).problems, ...problems]) say(terminal, problem)

  const receivers = [
    settings.command.length > 0 && 'notify.command',
    settings.url && 'notify.url',
  ].filter(Boolean)
  const file = path.join(machineFolder('settings', env), 'settings.json')
  if (receivers.length === 0) throw new Error(`set notify.command or notify.url in ${file}`)
  await notifier.deliver(TEST, settings)
  print(`Sent a test to ${receivers.join(' and ')}.`)
  return 0
}
