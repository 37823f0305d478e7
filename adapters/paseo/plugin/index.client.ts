import { start } from './client/dist/bundle.js'

// Paseo reads the default export before this file has run, so it must be a declaration.
export default function turnkeeper(client: unknown) {
  return start(client)
}
