import { build } from 'esbuild'

/** Bundles for Node unless told otherwise. fp-ts's ES build shakes down to a quarter of the size. */
export const bundle = (options) =>
  build({
    bundle: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    minify: true,
    mainFields: ['module', 'main'],
    alias: { 'fp-ts/lib': 'fp-ts/es6' },
    logLevel: 'warning',
    ...options,
  })
