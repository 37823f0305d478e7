// The hosts here are stand-ins. test/hosts/codex/setup.host.ts runs the real ones.
import { spawnSync } from 'node:child_process'
import { cpSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { scratch } from '../agent-cli/scratch.ts'
import { userWith } from './stand-in.ts'

const CODEX_SOURCE = 'adapters/codex/dist/marketplace'
const COPY = '.codex/plugins/cache/turnkeeper/turnkeeper/0.2.0'

const answers = (version, cases = '') => `case "$*" in --version) echo "${version}";; ${cases} esac`
const codex = answers('codex-cli 0.177.4')
const claudeWith = (plugins = [], version = '2.1.358') =>
  answers(
    `${version} (Claude Code)`,
    `"plugin list --json") echo '${JSON.stringify(plugins)}';; "plugin marketplace list --json") echo '[]';;`,
  )

/** A package in a folder with a space in its name, whose plugins are one file each. */
function packageWith(
  plugins = [`${CODEX_SOURCE}/turnkeeper`, 'adapters/claude-code/dist/marketplace/turnkeeper'],
) {
  const files = [...plugins, 'adapters/pi/dist'].map((folder) => [`a b/${folder}/code`, 'new'])
  const root = path.join(scratch(Object.fromEntries(files)), 'a b')
  cpSync('adapters/terminal/dist', `${root}/adapters/terminal/dist`, { recursive: true })
  const setup = ({ env, home, lines }, ...args) => {
    const bin = `${root}/adapters/terminal/dist/turnkeeper.cjs`
    const ran = spawnSync(process.execPath, [bin, 'setup', ...args], { env, cwd: home })
    const changes = lines('calls').filter((call) => !/--version|list/.test(call))
    return { code: ran.status, out: `${ran.stdout}${ran.stderr}`, changes }
  }
  return { root, setup }
}

const installedFrom = (source, more = '') => ({
  '.codex/config.toml': `${more}
[marketplaces.turnkeeper]\r\nsource = "${source}"\r\n[plugins."turnkeeper@turnkeeper"]\nenabled = true`,
})

test('with no name, it installs in the hosts that it finds, and says what to expect', () => {
  const { root, setup } = packageWith()
  const { code, out, changes } = setup(userWith({ codex, pi: answers('1.11.0') }))
  expect(code).toBe(0)
  expect(changes).toEqual([
    `plugin marketplace add ${root}/${CODEX_SOURCE}`,
    'plugin add turnkeeper@turnkeeper',
    `install ${root}`,
  ])
  expect(out).toMatch(/^Codex 0.177.4: installed\n[^]*Hooks need review[^]*\npi 1.11.0: installed/)
})

test.each([
  ['new', 'trusted', true, 0, 'installed and up to date', 0],
  ['new', 'modified', true, 1, 'not trusted yet', 0],
  ['new', 'trusted', false, 1, 'Turn them on', 0],
  ['old', 'trusted', true, 1, 'stale', 2],
])(
  '--check on a copy that is %s, %s, enabled: %s',
  (code, trustStatus, enabled, exit, words, steps) => {
    const { root, setup } = packageWith()
    const hooks = [
      { key: 'turnkeeper@turnkeeper:hooks/hooks.json:session_end:0:0', trustStatus, enabled },
      { key: 'another', trustStatus: 'untrusted', enabled: false },
    ]
    const reply = JSON.stringify({ id: 2, result: { data: [{ hooks }] } })
    const server = `#!/bin/sh\n[ "$1" = app-server ] && exec echo '${reply}'\necho "$*" >> "$HOME/calls"\n${codex}`
    const files = { ...installedFrom(`${root}/${CODEX_SOURCE}`), [`${COPY}/code`]: code }
    const user = userWith({ codex }, { ...files, 'bin/codex': server })
    const out = expect.stringContaining(words)
    expect(setup(user, '--check')).toEqual({ code: exit, out, changes: [] })
    expect(setup(user).changes).toHaveLength(steps)
  },
)

test('an install from a folder that is gone is replaced', () => {
  const user = userWith({ codex }, installedFrom('/gone'))
  const { setup } = packageWith()
  expect(setup(user, '--check').out).toContain('installed from elsewhere (/gone)')
  expect(setup(user, ' Codex').changes.map((call) => call.split(' /')[0])).toEqual([
    'plugin remove turnkeeper@turnkeeper',
    'plugin marketplace remove turnkeeper',
    'plugin marketplace add',
    'plugin add turnkeeper@turnkeeper',
  ])
})

test("pi's other copies are removed, and its other packages left", () => {
  const list = String.raw`User packages:\n  npm:turnkeeper-pi@0.1.0\n  ../../old/turnkeeper\n  npm:other\n`
  const user = userWith({ pi: answers('1.11.0', `list) printf '${list}';;`) })
  expect(packageWith().setup(user, '--remove').changes).toEqual([
    'remove npm:turnkeeper-pi@0.1.0',
    `remove ${user.home}/old/turnkeeper`,
  ])
})

const POLICY = { pluginConfigs: { guard: { options: { allowManagedModsOnly: true } } } }

test.each([
  [{ claude: claudeWith([], '2.1.99') }, {}, 'too old. Update it to 2.1.354'],
  [{ codex: answers('codex-cli 0.98.0') }, {}, 'too old. Update it to 0.177.0'],
  [
    { claude: claudeWith() },
    { '.claude/remote-settings.json': JSON.stringify(POLICY) },
    'forbids mods. Ask your administrator',
  ],
  [
    { claude: claudeWith() },
    { '.claude/settings.json': '\ufeff{"disableAllHooks": true}\r\n' },
    'forbids mods. Remove that setting',
  ],
  [{ claude: claudeWith({}) }, {}, 'a form that this turnkeeper does not know'],
  [{ codex }, { '.codex/config.toml': 'features.hooks = false' }, 'codex features enable hooks'],
  [{ codex }, { '.codex/config.toml': 'key = "secret' }, /config.toml is not valid TOML\n$/],
  [{ codex, ps: '' }, { 'bin/ps': '#!/bin/sh\nexit 127' }, 'needs `ps` on the PATH'],
  [{}, {}, 'is on the PATH'],
])('a host that cannot load it is left alone, with the reason (%#)', (hosts, files, reason) => {
  const { code, out, changes } = packageWith().setup(userWith(hosts, files))
  expect({ code, changes }).toEqual({ code: 1, changes: [] })
  expect(out).toMatch(reason)
})

test('a plugin that was not built is not installed', () => {
  const out = expect.stringContaining('npm run build')
  expect(packageWith([]).setup(userWith({ codex }))).toEqual({ code: 1, out, changes: [] })
})

test("one host's failure is quoted, and does not hold up the next", () => {
  const broken = answers('0.177.4', '*) echo "disk full" >&2; exit 1;;')
  const { code, out } = packageWith().setup(userWith({ codex: broken, pi: answers('1.12.0') }))
  expect(code).toBe(1)
  expect(out).toMatch(/failed: disk full\npi 1.12.0: installed[^]*tested with 1.11.0/)
})

test('--check names rivals and mistakes in the settings', () => {
  const hooks = { Stop: [{ hooks: [{ command: 'node ~/unsnooze/hook.js' }] }] }
  const user = userWith(
    {
      claude: claudeWith([{ id: 'auto-resume@market', enabled: true }]),
      pi: answers('1.11.0', 'list) echo "  npm:pi-autoresume";;'),
    },
    {
      '.claude/settings.json': JSON.stringify({ hooks }),
      '.bashrc': '# unsnooze was here\nsource ~/claude-auto-retry/wrapper.sh',
      '.config/turnkeeper/settings.json': '{"autoresume":{"maxWait":"soon"}}',
    },
  )
  const { code, out } = packageWith().setup(user, '--check')
  expect(code).toBe(1)
  expect(
    out.match(/[\w-]+(?=(, which)? also resumes)/g).filter((word) => word !== 'which'),
  ).toEqual(['auto-resume', 'unsnooze', 'pi-autoresume', 'claude-auto-retry'])
  expect(out).toContain('autoresume.maxWait')
})

test('--check names a mistake in notify', () => {
  const files = { '.config/turnkeeper/settings.json': '{"notify":{"command":"tell me"}}' }
  const { code, out } = packageWith().setup(userWith({}, files), '--check')
  expect({ code, out }).toEqual({ code: 1, out: expect.stringContaining('notify.command') })
})

test("an install in pi is recognised when pi's folder is given from ~", () => {
  const { root, setup } = packageWith()
  const pi = answers('1.11.0', 'list) printf "  %s\\n    %s\\n" "$SOURCE" "$FOLDER";;')
  const user = userWith({ pi }, {}, { PI_CODING_AGENT_DIR: '~/pi', FOLDER: root })
  writeFileSync(`${root}/package.json`, '{ "name": "turnkeeper" }')
  user.env.SOURCE = path.relative(`${user.home}/pi`, root)
  const out = expect.stringContaining('already installed')
  expect(setup(user)).toEqual({ code: 0, out, changes: [] })
})

test.each([
  [['vim'], 2, "not 'vim'"],
  [['Paseo'], 2, 'docs/paseo.md'],
  [['--check', '--remove'], 2, 'not both'],
  [['codex'], 1, '`codex` is not on the PATH'],
])('setup %j is refused', (args, code, words) => {
  const out = expect.stringContaining(words)
  expect(packageWith().setup(userWith({}), ...args)).toEqual({ code, out, changes: [] })
})
