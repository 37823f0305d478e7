// What `turnkeeper/host` exports: helpers for a host's display, settings and own bookkeeping.
export * from '../core/host.ts'
export type { Call } from './driving/calls.ts'
export * from './driving/countdown.ts'
export { createKeyQueue, type KeyQueue } from './driving/key-queue.ts'
export { createTimers, type Timers } from './driving/timers.ts'
export { createTypedStore, type TypedStore } from './driving/typed-store.ts'
export * from './driving/command.ts'
