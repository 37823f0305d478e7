// The public ports, and the internals that our own adapters need.
export { agendaOf } from './driving/agenda.ts'
export { mailboxes, type Mailboxes } from './driving/mailboxes.ts'
export { shelfOf, type Shelf } from './driving/shelf.ts'
export * from './public.ts'
