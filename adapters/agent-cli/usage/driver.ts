import type { Usage } from '../../../core/public.ts'
import type { IsolatedCli } from '../completion/driver.ts'

/** An account's figures, and when they were true, in epoch milliseconds. */
export type DatedUsage = Usage & { readonly at: number }

/** One CLI's own usage call, which asks no model. Null if it has nothing that can be believed. */
export type UsageDriver = (cli: IsolatedCli) => Promise<DatedUsage | null>
