// Changes the session's model when core's fallback rules say so.
import * as core from '../../../core/index.ts'
import { shelfOf } from '../../../ports/index.ts'
import { systemClock as clock } from '../../node/index.ts'
import { ENTRY, nameOf } from '../names.ts'
import type { Context } from '../pi.ts'
import { record, say } from '../session/lines.ts'
import type { Session } from '../session/session.ts'
import { asSelected, servingModel } from '../session/virtual.ts'

export interface Models {
  readonly reliefFor: (end: core.TurnEnd, counts: core.Counts) => Promise<core.Relief | null>
  /** Rejects if pi refuses the model. */
  readonly switchTo: (model: string, byUser: boolean) => Promise<void>
  readonly progressed: () => Promise<void>
  readonly goHomeIfFree: () => Promise<void>
  /** Hears of any change of model. Resolves to whether it was made in pi itself. */
  readonly selected: () => Promise<boolean>
  readonly standIns: () => Promise<ReturnType<typeof core.standIns>>
}

export const fleetOf = (ctx: Context): core.Fleet => ({
  models: ctx.modelRegistry
    .getAvailable()
    .map((model) => ({ name: nameOf(model), contextWindow: model.contextWindow })),
  tokens: ctx.getContextUsage()?.tokens ?? 0,
})

/** A virtual model's stop is recorded under its own name, so the real one is left out here. */
const fleetWithout = (ctx: Context, { provider, model }: core.TurnEnd): core.Fleet => {
  const fleet = fleetOf(ctx)
  return { ...fleet, models: fleet.models.filter(({ name }) => name !== `${provider}/${model}`) }
}

export const modelsOf = (
  { pi, ctx, agent, journal }: Session,
  settings: core.ResumeSettings & core.FallbackSettings,
): Models => {
  const shelf = shelfOf(journal.store(ENTRY.detour), core.detourFormat, (_, problem) =>
    say(ctx, `autoresume · ${problem}`, 'warning'),
  )
  const current = (): string => (ctx.model ? nameOf(ctx.model) : '')
  let known: core.Detour | undefined
  let switching = false

  const detour = async (): Promise<core.Detour> =>
    (known ??= (await shelf.load(agent)) ?? core.NO_DETOUR)

  const keep = async (next: core.Detour): Promise<void> => {
    if (JSON.stringify(next) === JSON.stringify(known)) return
    known = next
    await shelf.save(agent, next)
  }

  const switchTo: Models['switchTo'] = async (name, byUser) => {
    const [before, from] = [await detour(), current()]
    const effort = before.away?.effort ?? pi.getThinkingLevel()
    const model = ctx.modelRegistry.getAvailable().find((each) => nameOf(each) === name)
    if (name === from) return keep(core.endDetour(before))

    switching = model !== undefined
    const accepted = model && (await pi.setModel(model).finally(() => (switching = false)))
    if (!accepted) throw new Error(`pi has no credentials for ${name}`)
    // pi lowers the level for a model that lacks it, and would not raise it again.
    pi.setThinkingLevel(effort)
    await keep(byUser ? core.endDetour(before) : core.afterSwitch(before, from, effort, name))
    record(ctx, journal, core.plainLine(`⇄ switched from ${from} to ${name}`))
  }

  return {
    switchTo,
    reliefFor: async (end, counts) => {
      if (end.ending.kind === 'finished') return null
      const [stop, fleet] = [asSelected(ctx, end), fleetWithout(ctx, end)]
      const after = core.afterStop(await detour(), stop, counts, fleet, settings, clock.now())
      await keep(after.detour)
      return after.relief
    },
    progressed: async () => keep(core.afterProgress(await detour(), current())),
    goHomeIfFree: async () => {
      const state = await detour()
      const home = state.away && core.homeIfFree(state, current(), fleetOf(ctx), clock.now())
      if (home) await switchTo(home, false)
    },
    selected: async () => {
      if (switching) return false
      await keep(core.endDetour(await detour()))
      return true
    },
    standIns: async () =>
      core.standIns(await detour(), servingModel(ctx)?.provider ?? '', fleetOf(ctx), clock.now()),
  }
}
