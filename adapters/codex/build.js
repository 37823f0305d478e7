import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { bundle } from '../../scripts/bundle.js'

const here = fileURLToPath(new URL('.', import.meta.url))
const marketplace = path.join(here, 'dist/marketplace')
const { version, description } = JSON.parse(readFileSync(path.join(here, 'package.json'), 'utf8'))

// With `exec`, the hook's parent is Codex itself and not a shell. Codex pastes the path in place of
// `${PLUGIN_ROOT}`, where the shell would expand a `$` in it, so the variable has no braces.
const RUN = {
  command: 'exec node "$PLUGIN_ROOT/hook.cjs"',
  commandWindows: 'node "${PLUGIN_ROOT}/hook.cjs"',
}

const hook = (more) => [{ hooks: [{ type: 'command', ...RUN, ...more }] }]

/** For a hook that may keep a turn waiting until a weekly limit resets. */
const HOLDS = {
  timeout: 31 * 86_400,
  statusMessage: 'Waiting for turnkeeper (`turnkeeper status`)',
}

const AROUND_REQUEST = { command: 'exec sh "$PLUGIN_ROOT/request.sh"' }

const MANIFESTS = {
  '.agents/plugins/marketplace.json': {
    name: 'turnkeeper',
    plugins: [{ name: 'turnkeeper', source: { source: 'local', path: './turnkeeper' } }],
  },
  'turnkeeper/.codex-plugin/plugin.json': { name: 'turnkeeper', version, description },
  'turnkeeper/hooks/hooks.json': {
    hooks: {
      UserPromptSubmit: hook(HOLDS),
      PreModelRequest: hook({ ...HOLDS, ...AROUND_REQUEST }),
      PostModelRequest: hook(AROUND_REQUEST),
      SessionEnd: hook(),
    },
  },
}

rmSync(marketplace, { recursive: true, force: true })
for (const [name, json] of Object.entries(MANIFESTS)) {
  mkdirSync(path.dirname(path.join(marketplace, name)), { recursive: true })
  writeFileSync(path.join(marketplace, name), `${JSON.stringify(json, null, 2)}\n`)
}
copyFileSync(`${here}request.sh`, `${marketplace}/turnkeeper/request.sh`)

// Codex waits for the hook, so it shares no code with the rest.
await bundle({
  absWorkingDir: here,
  entryPoints: ['hook.ts', 'start.ts', 'watcher.ts'],
  outdir: path.join(marketplace, 'turnkeeper'),
  outExtension: { '.js': '.cjs' },
  format: 'cjs',
  supported: { 'dynamic-import': false },
  external: ['bufferutil', 'utf-8-validate'],
  plugins: [
    {
      name: 'late-start',
      setup: (build) =>
        build.onResolve({ filter: /^\.\/start\.ts$/ }, ({ kind }) =>
          kind === 'dynamic-import' ? { path: './start.cjs', external: true } : undefined,
        ),
    },
  ],
})
