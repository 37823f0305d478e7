import { watch } from 'node:fs'
import path from 'node:path'
import { firstIn, foldersUp, settingsText, userOf } from '../settings.ts'
import { keptWords, operandsIn, optionIn } from '../headless/command-line.ts'
import type { CommandLine, Syntax } from '../headless/command-line.ts'
import type { HeadlessDriver, RunContext } from '../headless/driver.ts'
import { codexFolder } from './settings.ts'

const SYNTAX: Syntax = {
  none: `-h -V --all --approve-for-me --cloud --dangerously-bypass-approvals-and-sandbox
    --dangerously-bypass-hook-trust --ephemeral --experimental-json --full-auto --ignore-rules
    --ignore-user-config --json --last --oss --search --skip-git-repo-check --strict-config --trust
    --worktree --yolo`,
  one: `-a -c -C -m -o -p -s --add-dir --ask-for-approval --cd --color --config
    --cyber-access-program --disable --enable --env --local-provider --model --output-last-message
    --output-schema --profile --remote --remote-auth-token-env --sandbox --thread-source`,
  many: '-i --image',
}

const FIRST_LAUNCH_ONLY = '--last --all -i --image'

/** Only a UUID will do: given other text that it does not know, Codex starts a new session. */
const ANNOUNCEMENTS = {
  stdout: /^\{"type":"thread\.started","thread_id":"([\da-f-]{36})"/m,
  // The header comes before the echo of the prompt, which therefore cannot forge it.
  stderr: /^\S*session id:\S* ([\da-f-]{36})$/m,
}

/** Codex keeps the use of a budget only in its process. */
const SETS_BUDGET = /^[^#\n]*\brollout_budget\b(?!\s*=\s*false)/m

/** Before any table, which would be about something else. */
const MODEL = /^(?:(?![ \t]*\[).*\r?\n)*?(?:-c|--config=)?[ \t]*model\s*=\s*["']?([^"'\s]+)/

/** The options and the text of every config file that a run loads, strongest first. */
const settingsTexts = async (line: CommandLine, { env, cwd }: RunContext) => {
  const user = userOf(env)
  const profile = optionIn(line, '-p --profile')?.value
  const project = foldersUp(path.resolve(cwd, optionIn(line, '-C --cd')?.value ?? ''), user.home)
  const files = [
    ...project.map((folder) => path.join(folder, '.codex/config.toml')),
    ...(profile ? [path.join(codexFolder(user), `${profile}.config.toml`)] : []),
    path.join(codexFolder(user), 'config.toml'),
  ]
  const options = keptWords(line, '--disable').toReversed()
  return [...options, ...(await Promise.all(files.map(settingsText)))]
}

export const codexHeadless: HeadlessDriver = {
  syntax: SYNTAX,
  isHeadless: (line) => /^(exec|e)$/.test(operandsIn(line)[0]?.value ?? ''),
  model: async (line, context) =>
    optionIn(line, '-m --model')?.value ?? firstIn(await settingsTexts(line, context), MODEL),
  obstacles: {
    '--ephemeral': 'saves no session',
    '--worktree': 'works in a folder of its own',
    '--cloud --remote': 'runs the session elsewhere',
  },
  plan: (line, context, { endOf, fileOf, history }) => {
    const [exec, subcommand] = operandsIn(line)
    if (subcommand?.value === 'review') return 'a review cannot be continued'
    const announcedOn = optionIn(line, '--json --experimental-json') ? 'stdout' : 'stderr'
    return {
      args: line.args,
      singleResult: announcedOn === 'stderr',
      announcedOn,
      session: (opening) => Promise.resolve(ANNOUNCEMENTS[announcedOn].exec(opening)?.[1]),
      endOf,
      history,
      watch: async (session, changed, signal) => {
        const file = await fileOf(session)
        if (file) watch(file, { signal }, changed).on('error', changed)
      },
      boundsLeft: async () =>
        (await settingsTexts(line, context)).some((text) => SETS_BUDGET.test(text))
          ? 'rollout_budget would be granted whole again'
          : [],
      // Options such as --sandbox are refused after `resume`.
      resumeArgs: (session) => [
        ...keptWords(line, FIRST_LAUNCH_ONLY, exec),
        'resume',
        session,
        '-',
      ],
    }
  },
}
