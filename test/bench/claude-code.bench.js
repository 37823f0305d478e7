// What the mod adds to real Claude Code's start, and how soon after a reset it resumes.
import { keyLimit } from '../hosts/claude-code/replies.js'
import { createUser, until } from '../hosts/claude-code/terminal.js'
import { setup } from '../hosts/cli/support/install.js'
import { says } from '../hosts/cli/support/provider.js'
import { medians, report } from './measure.js'

setup()
const users = {
  ours: await createUser({ pollMs: 10 }),
  empty: await createUser({ pollMs: 10, installs: false }),
  bare: await createUser({ pollMs: 10, installs: false }),
}

// Claude Code starts a worker for the first mod, whatever that does.
users.empty.box.write({
  'mods/.claude-plugin/marketplace.json': JSON.stringify({
    name: 'mods',
    owner: { name: 'mods' },
    plugins: [{ name: 'empty', source: './empty' }],
  }),
  'mods/empty/.claude-plugin/plugin.json': '{"name":"empty"}',
  'mods/empty/hooks/hooks.json': '{"modules":["./empty.js"]}',
  'mods/empty/hooks/empty.js': `export function register(on) {
    on('session.end', ($, e, next) => next(e))
  }`,
})
const mods = `${users.empty.box.home}/mods`
await users.empty.command('claude', 'plugin', 'install', 'empty', '--marketplace', mods)

async function compare(label, start) {
  const timed = (user) => async () => {
    const launchedAt = Date.now()
    const { claude, readyAt } = await start(user)
    await claude.quit()
    return readyAt - launchedAt
  }
  const jobs = Object.entries(users).map(([name, user]) => [name, timed(user)])
  const { ours, empty, bare } = await medians(Object.fromEntries(jobs))
  report(`${label} / bare Claude Code`, ours, bare)
  report(`${label} / with an empty mod`, ours, empty)
}

await compare('start, until the prompt shows', async (user) => ({
  claude: await user.open(),
  readyAt: Date.now(),
}))

await compare('start with a prompt, until its request', async ({ launch, work }) => {
  work.length = 0
  const claude = launch(['hello'])
  // Reading the screen meanwhile would take a core from the start.
  const { at } = await until(() => work[0])
  await claude.shows(/Done\./)
  return { claude, readyAt: at }
})

const { open, script, work } = users.ours
const claude = await open()
const resume = async () => {
  const limit = keyLimit(2)
  work.length = 0
  script(limit, says('Done.'))
  await claude.enter('go')
  return (await until(() => work[1])).at - limit.resetsAt
}
report(
  'from a reset to the resumed request / a budget',
  (await medians({ resume }, 5)).resume,
  3000,
)

for (const user of Object.values(users)) await user.close()
