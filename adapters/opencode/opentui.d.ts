// OpenCode supplies these. Their own packages would install a compiler and native libraries.
declare module '@opentui/solid' {
  export function createElement(tag: string): object
  export function insert(parent: object, content: () => string): void
}
