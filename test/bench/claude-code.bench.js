import { createUser, until } from '../hosts/claude-code/terminal.js'
import { setup } from '../hosts/cli/support/install.js'
import { medians, report } from './measure.js'

setup()
const [withMod, without] = [await createUser(), await createUser({ installs: false })]

/** Times a start with and without the mod. */
async function compare(label, start) {
  const timed = (user) => async () => {
    const launchedAt = Date.now()
    const { claude, readyAt } = await start(user)
    await claude.quit()
    return readyAt - launchedAt
  }
  const { ours, bare } = await medians({ ours: timed(withMod), bare: timed(without) })
  report(`${label} / bare Claude Code`, ours, bare)
}

await compare('start, until the prompt shows', async (user) => ({
  claude: await user.open(),
  readyAt: Date.now(),
}))

await compare('start with a prompt, until its request', async ({ open, work }) => {
  work.length = 0
  const claude = await open(['hello'])
  await claude.shows(/Done\./)
  return { claude, readyAt: (await until(() => work[0])).at }
})

for (const user of [withMod, without]) await user.close()
