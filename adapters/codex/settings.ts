import type { Reading, ResumeSettings, Route } from '../../core/public.ts'
import { readAutoresume } from '../../ports/host.ts'
import { cliRoute } from '../agent-cli/index.ts'
import { readMachineSettings } from '../node/index.ts'
import type { HookEvent } from './events.ts'
import type { Codex } from './processes.ts'

export const readSettings = (id: string): Reading<ResumeSettings> => {
  const machine = readMachineSettings()
  const { settings, problems } = readAutoresume(machine.settings)
  const names = { continue: `turnkeeper resume ${id}` }
  return {
    settings: { ...settings, automatic: true, maxHold: null, names },
    problems: [...machine.problems, ...problems],
  }
}

/** A model that nobody chose is named as `turnkeeper run` names it, so that they share a queue. */
export const routeFor = async ({ args }: Codex, { cwd, model }: HookEvent): Promise<Route> => {
  const context = { program: 'codex', env: process.env, cwd, zone: 'UTC', startedAt: 0 }
  const route = await cliRoute(args, context)
  return model && route.model !== 'default' ? { ...route, model } : route
}
