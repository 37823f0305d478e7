// What each form of the command does to one host.
import { existsSync } from 'node:fs'
import path from 'node:path'
import type { Edit, Host, Step, Survey, User } from './host.ts'
import { faultOf, isFrom, isOlder, rivalsIn } from './inspect.ts'

export interface Target {
  readonly host: Host
  readonly user: User
  readonly version: string
  /** The folder of this package. */
  readonly root: string
}

/** The first line follows the host's name. */
export interface Report {
  readonly ok: boolean
  readonly lines: readonly string[]
}

export type Action = (target: Target) => Promise<Report>

const take = async ({ host, user }: Target, steps: readonly (Step | Edit)[]): Promise<string[]> => {
  const done: string[] = []
  for (const step of steps) {
    if (typeof step === 'function')
      done.push(...(await step(user)).map((file) => `Edited: ${file}`))
    else done.push(await user.ask(step).then(() => `Ran: ${[host.name, ...step].join(' ')}`))
  }
  return done
}

const rivalLines = (survey: Survey): readonly string[] =>
  rivalsIn(survey).map((name) => `${name} also resumes sessions. Remove it, or both will send.`)

const pendingLines = async ({ host, user }: Target): Promise<readonly string[]> => {
  const line = await host.pending?.(user)
  return line ? [line] : []
}

const versionLines = ({ host: { versions }, version }: Target): readonly string[] =>
  versions.tested.includes(version)
    ? []
    : [`turnkeeper is tested with ${versions.tested.join(' and ')}.`]

/** Refuses what cannot work, before the host is asked anything that it may not understand. */
const whenUsable =
  (action: (target: Target, survey: Survey) => Promise<Report>): Action =>
  async (target) => {
    const { host, user, version, root } = target
    if (isOlder(version, host.versions.oldest)) {
      throw new Error(`too old. Update it to ${host.versions.oldest} or later`)
    }
    if (!existsSync(path.join(root, host.plugin))) {
      throw new Error(`its plugin is not built. Run \`npm run build\` in ${root}`)
    }
    return action(target, await host.survey(user))
  }

export const install = whenUsable(async (target, survey) => {
  const { host, root } = target
  const { installs, obstacles } = survey
  if (obstacles.length > 0) {
    return { ok: false, lines: ['nothing was changed', ...obstacles.map((why) => `${why}.`)] }
  }
  const source = path.join(root, host.source)
  const present = installs.find((each) => isFrom(each, source))
  const isReady = present !== undefined && faultOf(present, host, root) === null
  const ran = await take(target, [
    ...installs.filter((each) => each !== present).flatMap(host.remove),
    ...(isReady ? [] : host.install(source, present)),
  ])
  const done =
    ran.length === 0
      ? ['already installed', ...(await pendingLines(target))]
      : [installs.length > 0 ? 'updated' : 'installed', ...ran, host.expect]
  return { ok: true, lines: [...done, ...versionLines(target), ...rivalLines(survey)] }
})

export const remove: Action = async (target) => {
  const { installs } = await target.host.survey(target.user)
  const ran = await take(target, installs.flatMap(target.host.remove))
  await target.host.tidy?.(target.user)
  const { afterRemoval = 'a session that is open may keep its wait until you quit it' } =
    target.host
  return {
    ok: true,
    lines: [ran.length > 0 ? `removed; ${afterRemoval}` : 'not installed', ...ran],
  }
}

export const check = whenUsable(async (target, survey) => {
  const { host, root } = target
  const faults =
    survey.installs.length === 0
      ? ['not installed']
      : survey.installs.flatMap((each) => faultOf(each, host, root) ?? [])
  const problems = [
    ...(faults.length > 0
      ? [`Run \`turnkeeper setup ${host.name}\`.`]
      : await pendingLines(target)),
    ...survey.obstacles.map((why) => `${why}.`),
    ...rivalLines(survey),
  ]
  const state = faults.join('; ') || 'installed and up to date'
  return { ok: problems.length === 0, lines: [state, ...problems, ...versionLines(target)] }
})
