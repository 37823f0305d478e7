// What the mod adds to real Claude Code's start, and how soon after a reset it resumes.
import { readdirSync, readFileSync } from 'node:fs'
import { keyLimit } from '../hosts/claude-code/replies.js'
import { createUser } from '../hosts/claude-code/terminal.js'
import { until } from '../hosts/until.js'
import { setup } from '../hosts/cli/support/install.js'
import { says } from '../hosts/cli/support/provider.js'
import { medians, report } from './measure.js'

setup()
const ROUNDS = 61
const pollMs = 2

async function userOfPlugin(files) {
  const user = await createUser({ pollMs, installs: false })
  user.box.write({
    'mods/.claude-plugin/marketplace.json': JSON.stringify({
      name: 'mods',
      owner: { name: 'mods' },
      plugins: [{ name: 'empty', source: './empty' }],
    }),
    'mods/empty/.claude-plugin/plugin.json': '{"name":"empty"}',
    ...files,
  })
  const mods = `${user.box.home}/mods`
  await user.command('claude', 'plugin', 'install', 'empty', '--marketplace', mods)
  return user
}

// Claude Code loads its plugins if there is any, and starts a worker for the first mod.
const users = {
  ours: await createUser({ pollMs }),
  'bare Claude Code': await createUser({ pollMs, installs: false }),
  'with a plugin that has no code': await userOfPlugin({}),
  'with an empty mod': await userOfPlugin({
    'mods/empty/hooks/hooks.json': '{"modules":["./empty.js"]}',
    'mods/empty/hooks/empty.js': `export function register(on) {
      on('session.end', ($, e, next) => next(e))
    }`,
  }),
}

/** `start` resolves to the session and its figure. */
async function compare(label, start) {
  const measured = (user) => async () => {
    const { claude, ms } = await start(user, Date.now())
    await claude.quit()
    return ms
  }
  const jobs = Object.entries(users).map(([name, user]) => [name, measured(user)])
  const { ours, ...others } = await medians(Object.fromEntries(jobs), ROUNDS)
  for (const [name, ms] of Object.entries(others)) report(`${label} / ${name}`, ours, ms)
}

/** Takes a figure as the request of `claude "hello"` arrives. */
const atRequest = (figure) => async (user, launchedAt) => {
  let ms
  user.script((...request) => {
    ms ??= figure(user, launchedAt)
    says('Done.')(...request)
  })
  const claude = user.launch(['hello'])
  // Reading the screen meanwhile would take a core from the start.
  await until(() => ms)
  await claude.shows(/Done\./)
  return { claude, ms }
}

const nanosecondsOf = (pid) => {
  try {
    return readdirSync(`/proc/${pid}/task`).map((thread) =>
      parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8')),
    )
  } catch {
    return [] // It has just ended.
  }
}

/** Unlike the time on the clock, this hardly depends on what else the machine is doing. */
const processorMs = ({ box }) =>
  box
    .processes()
    .flatMap(nanosecondsOf)
    .reduce((sum, each) => sum + each, 0) / 1e6

await compare('until the prompt shows', async (user, launchedAt) => ({
  claude: await user.open(),
  ms: Date.now() - launchedAt,
}))
await compare(
  'until the first request',
  atRequest((_, launchedAt) => Date.now() - launchedAt),
)
await compare('processor time until that request', atRequest(processorMs))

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
