// What the plugin adds to real OpenCode, and what `setup` adds to the CLI that it asks.
import { setup } from '../hosts/cli/support/install.js'
import { says } from '../hosts/cli/support/provider.js'
import { userOf } from '../hosts/opencode/user.js'
import { medians, report } from './measure.js'

setup()
for (const name of ['opencode1', 'opencode2']) {
  const closers = []
  const atEnd = (close) => closers.push(close)
  const [ours, bare] = [await userOf(name, { atEnd }), await userOf(name, { atEnd })]
  await bare.turnkeeper('setup', 'opencode', '--remove')

  const prompt =
    ({ script, run }) =>
    () => {
      script(says('Done.'))
      return run('opencode', 'run', 'Work')
    }
  const time = await medians({ ours: prompt(ours), bare: prompt(bare) }, 11)
  report(`${name}: one prompt / bare OpenCode`, time.ours, time.bare)

  const own = await medians(
    {
      again: () => ours.turnkeeper('setup', 'opencode'),
      check: () => ours.turnkeeper('setup', 'opencode', '--check'),
      version: () => ours.run('opencode', '--version'),
    },
    5,
  )
  report(`${name}: setup, repeated / opencode --version`, own.again, own.version)
  report(`${name}: setup --check / opencode --version`, own.check, own.version)
  for (const close of closers) await close()
}
