// The ledger of this process, kept in step with the others' through the shared folder.
//
// A record is never changed: a process writes a new one under its next key and removes its last.
// So a reader needs only the keys that it has not seen.
import * as E from 'fp-ts/lib/Either.js'
import { factsIn, HOUR, isCurrent, isNews, isTimely, NEWER, SECOND } from '../../core/index.ts'
import { FRESH, latest, paidFor, sharedFormat, withFacts } from '../../core/index.ts'
import type { Ledger, QuotaFact, Route, SharedRecord } from '../../core/index.ts'
import type { UsageSource } from '../driven/agent-host.ts'
import type { Clock } from '../driven/clock.ts'
import type { SharedFolder } from '../driven/store.ts'
import { announce, attempt, createCall } from './calls.ts'
import { createKeyQueue } from './key-queue.ts'
import { createTimers } from './timers.ts'

/** Sharing and usage figures are worth no more delay than this. */
const PATIENCE_MS = 5 * SECOND
const FILES_AT_ONCE = 50

/** What is known of each account's allowance. Nothing here rejects. */
export interface Quota {
  readonly ledger: () => Ledger
  /** The ledger has the facts at once. Resolves when other processes can have them too. */
  readonly learn: (facts: readonly QuotaFact[]) => Promise<void>
  /** Takes in what other processes have learnt. */
  readonly refresh: () => Promise<void>
  /** The same, and asks the host for usage figures. Resolves to when that may next be done. */
  readonly measure: (route?: Route) => Promise<number | null>
  /** Calls `changed` at each change, from any process. Returns a function that stops that. */
  readonly watch: (changed: () => void) => () => void
  /** True for the first process to ask, or for every one if they cannot share. */
  readonly claim: (id: string) => Promise<boolean>
  /** Says that the shared folder has failed, unless that has been said. */
  readonly report: (problem: string) => void
  /** Whether it has failed, so that other processes may not be heard. */
  readonly hasFailed: () => boolean
  /** Resolves when all that was learnt so far is in the shared folder. */
  readonly flushed: () => Promise<unknown>
}

/** What a quota runs on. With no `shared` folder, it knows only what this process learns. */
export interface QuotaPorts {
  readonly clock: Clock
  readonly shared?: SharedFolder | undefined
  readonly usage?: UsageSource | undefined
  /** Hears once that the shared folder cannot be used. */
  readonly warn?: (problem: string) => void
  /** Hears each usage report that this process gets. */
  readonly onUsage?: (fact: QuotaFact & { readonly kind: 'usage' }) => unknown
}

/** Starts a ledger. It touches the shared folder only when it is used or watched. */
export const createQuota = ({ clock, shared, usage, warn, onUsage }: QuotaPorts): Quota => {
  const call = createCall(clock, createTimers(clock))
  const inOrder = createKeyQueue()
  const watchers = new Set<() => void>()
  /** All that we know; the part of it that is in the folder; and what we learnt ourselves. */
  let [known, published, own]: [Ledger, Ledger, Ledger] = [{}, {}, {}]
  let seen = new Set<string>()
  let writes = 0
  let lastKey: string | null = null
  let unwatch: (() => void) | undefined
  let hasWarned = false

  const add = (facts: readonly QuotaFact[]): void => {
    const before = known
    known = withFacts(known, facts)
    if (known !== before) for (const changed of watchers) changed()
  }

  const report = (problem: string): void => {
    if (!hasWarned) announce(() => warn?.(`agents in other processes may not be heard: ${problem}`))
    hasWarned = true
  }

  /** Runs jobs on the folder one at a time. A failure costs only the sharing. */
  const using = async (job: (folder: SharedFolder) => Promise<unknown>): Promise<void> => {
    const done =
      shared &&
      (await inOrder(
        '',
        call(() => job(shared), PATIENCE_MS),
      ))
    if (done && E.isLeft(done)) report(`the shared folder cannot be used (${done.left})`)
  }

  const readRecord = async ({ store }: SharedFolder, key: string) => {
    const read = await attempt(() => store.read(key))()
    if (E.isLeft(read)) {
      report(`a file in the shared folder cannot be read (${read.left})`)
      return 'replaced'
    }
    const text = read.right
    const record = text === null ? null : sharedFormat.read(text)
    if (!record || E.isRight(record)) return record?.right ?? 'replaced'
    // A newer turnkeeper may still be using its record.
    if (record.left !== NEWER) await store.setAside(key).catch(() => undefined)
    report(`a file in the shared folder was passed over because ${record.left}`)
    return null
  }

  const fold = async (folder: SharedFolder, isRetry = false): Promise<void> => {
    const keys = await folder.store.keys()
    const fresh = keys.filter((key) => !seen.has(key))
    const records: (SharedRecord | 'replaced' | null)[] = []
    for (let at = 0; at < fresh.length; at += FILES_AT_ONCE) {
      const some = fresh.slice(at, at + FILES_AT_ONCE)
      records.push(...(await Promise.all(some.map((key) => readRecord(folder, key)))))
    }
    seen = new Set(keys)
    for (const [index, key] of fresh.entries()) if (records[index] === 'replaced') seen.delete(key)

    const now = clock.now()
    const factsOf = (record: (typeof records)[number] | undefined): readonly QuotaFact[] =>
      record && record !== 'replaced' ? record.facts.filter((fact) => isTimely(fact, now)) : []
    const facts = records.flatMap(factsOf)
    published = withFacts(published, facts)
    add(facts)

    const spent = fresh.filter((_, index) => {
      const record = records[index]
      const isOld = record && record !== 'replaced' && record.at < now - HOUR
      return isOld && !factsOf(record).some((fact) => isCurrent(published, fact))
    })
    for (const key of spent) announce(() => folder.store.remove(key))
    if (records.includes('replaced') && !isRetry) await fold(folder, true)
  }

  const publish = async (folder: SharedFolder, facts: readonly QuotaFact[]): Promise<void> => {
    await fold(folder)
    if (!facts.some((fact) => isNews(published, fact))) return
    const record = { at: clock.now(), facts: factsIn(own).filter((fact) => isCurrent(known, fact)) }
    const key = `${folder.name}-${++writes}`
    await folder.store.write(key, sharedFormat.write(record))
    published = withFacts(published, record.facts)
    seen.add(key)
    const replaced = lastKey
    lastKey = key
    if (replaced) await folder.store.remove(replaced)
  }

  const refresh = (): Promise<void> => using((folder) => fold(folder))

  const learn: Quota['learn'] = async (facts) => {
    // A clock that was set back leaves facts that would outrank every new one.
    const now = clock.now()
    if (facts.some((fact) => !isCurrent(known, fact)))
      [known = {}, published = {}, own = {}] = [known, published, own].map((ledger) =>
        withFacts(
          {},
          factsIn(ledger).filter((fact) => isTimely(fact, now)),
        ),
      )
    add(facts)
    for (const fact of facts) if (fact.kind === 'usage') announce(() => onUsage?.(fact))
    const sharable = facts.filter(({ route }) => route.account !== '')
    // Even a fact that is no news must stand in our next record, for the one that it replaces.
    own = withFacts(own, sharable)
    if (sharable.length > 0) await using((folder) => publish(folder, sharable))
  }

  const claim: Quota['claim'] = async (id) => {
    let won = true
    await using(async (folder) => (won = await folder.claim(id)))
    return won
  }

  /** The usage call says that requests would be paid for. Only a reply shows that one was. */
  const withoutReply = (fact: QuotaFact): QuotaFact => {
    const last = paidFor(known, fact.route, fact.at)
    const wasPaid = last !== null && last.at > last.since
    return fact.kind === 'usage' && fact.paid && !wasPaid ? { ...fact, since: fact.at } : fact
  }

  const measure: Quota['measure'] = async (asked) => {
    await refresh()
    if (!usage) return null
    const at = clock.now()
    if (asked) {
      const route = { ...asked, model: '' }
      const last = latest(known, route, 'measured')?.at ?? 0
      if (at < last + FRESH) return last + FRESH
      // Learnt before the claim is answered, so that this process's other agents do not ask too.
      add([{ kind: 'measured', route, at }])
      // Rivals must name the same claim, so its name comes only from what they all know.
      const since = latest(published, route, 'measured')?.at ?? 0
      const round = Math.floor((at - since) / FRESH)
      if (!(await claim(`usage ${route.account} ${since} ${round}`))) return at + FRESH
      void learn([{ kind: 'measured', route, at }])
    }
    // Figures that come too late to wait for still count.
    await call(async () => learn((await usage(asked)).map(withoutReply)), PATIENCE_MS)()
    return at + FRESH
  }

  return {
    ledger: () => known,
    learn,
    refresh,
    measure,
    claim,
    report,
    hasFailed: () => hasWarned,
    watch: (changed) => {
      watchers.add(changed)
      if (watchers.size === 1) {
        announce(() => (unwatch = shared?.watch(() => void refresh())))
        void refresh()
      }
      return () => {
        if (watchers.delete(changed) && watchers.size === 0) announce(() => unwatch?.())
      }
    },
    flushed: inOrder.drained,
  }
}
