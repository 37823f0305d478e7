import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { planHeadless } from '../adapters/agent-cli/index.ts'

const OLD = '8a1b787d-92cf-451b-8375-8bd16814963f'
const NAMING = /^--(session-id=|title=turnkeeper )[\da-f-]{36}$/

/**
 * Each CLI's options as a user knows them, and how it is told of a session. `kept` options take a
 * value and `switches` none; `spent` ones have done their work after the first launch.
 */
const CLIS = {
  claude: {
    start: ['-p', '--output-format=json'],
    kept: ['--model', '--permission-mode', '--settings', '--append-system-prompt', '-n'],
    switches: ['--verbose', '--dangerously-skip-permissions', '--bare'],
    spent: [[], ['--continue'], ['-r', OLD], ['--session-id', OLD], ['-c', '--fork-session']],
    resumed: (kept, id) => [`--resume=${id}`, ...kept],
  },
  codex: {
    start: ['exec'],
    kept: ['-m', '--model', '-s', '--sandbox', '-c', '-C', '--profile'],
    switches: ['--json', '--skip-git-repo-check', '--approve-for-me'],
    spent: [[], ['resume', OLD], ['resume', '--last'], ['fork', OLD], ['--image=a.png']],
    resumed: (kept, id) => [...kept, 'resume', id, '-'],
  },
  opencode: {
    start: ['run', '--format=json'],
    kept: ['-m', '--model', '--agent', '--variant', '--dir'],
    switches: ['--auto', '--thinking', '--standalone'],
    spent: [[], ['--continue'], ['-s', 'ses_old', '--fork'], ['--title', 'Old'], ['--file=a']],
    resumed: (kept, id) => [...kept, `--session=${id}`],
  },
}

/** Text that is easily mistaken for something else. */
const TRAPS = ['--ephemeral', '--model=x', '-p', '--', '-', 'resume', 'review', 'false', 'run']
const text = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom(...TRAPS))

const optionOf = ({ kept, switches }) =>
  fc.oneof(
    fc.constantFrom(...switches).map((name) => [name]),
    fc.tuple(fc.constantFrom(...kept), text),
    fc
      .tuple(fc.constantFrom(...kept.filter((name) => name.startsWith('--'))), text)
      .map((pair) => [pair.join('=')]),
  )

test.each(Object.entries(CLIS))(
  'a resume of %s keeps every option in order, names one session, and holds no word of the prompt',
  (program, cli) => {
    const options = fc.array(optionOf(cli), { maxLength: 4 }).map((each) => each.flat())
    const prompts = fc.record({
      among: fc.array(
        text.map((word) => `Do ${word}`),
        { maxLength: 2 },
      ),
      last: fc.array(text, { maxLength: 3 }),
    })
    const spents = fc.constantFrom(...cli.spent)

    fc.assert(
      fc.property(options, spents, prompts, options, fc.uuid(), (a, spent, prompt, b, id) => {
        const end = prompt.last.length > 0 ? ['--', ...prompt.last] : []
        const args = [...cli.start, ...a, ...spent, ...prompt.among, ...b, ...end]
        const plan = planHeadless(args, { program, env: {}, cwd: '/', zone: 'UTC', startedAt: 0 })
        expect(plan.kind).toBe('resumable')
        expect(plan.run.resumeArgs(id)).toEqual(cli.resumed([...cli.start, ...a, ...b], id))
        // The first launch is the user's own, but for one option that names the session.
        const added = plan.run.args.findIndex((word) => NAMING.test(word))
        expect(plan.run.args.filter((_, at) => at !== added)).toEqual(args)
      }),
      { seed: 8, numRuns: 1000 },
    )
  },
)
