/**
 * Takes the right to send under an id. Resolves to true for the first caller only, across
 * processes and restarts, and only once that is durable.
 */
export type Claim = (id: string) => Promise<boolean>
