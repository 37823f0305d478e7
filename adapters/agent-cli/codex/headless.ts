import path from 'node:path'
import { foldersUp, settingsText, userOf } from '../settings.ts'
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

const SETS_BUDGET = /^[^#\n]*\brollout_budget\b(?!\s*=\s*false)/m

/** Whether the options or a config file set a budget, whose use Codex keeps only in its process. */
const hasBudget = async (line: CommandLine, { env, cwd }: RunContext): Promise<boolean> => {
  const user = userOf(env)
  const profile = optionIn(line, '-p --profile')?.value
  const project = foldersUp(path.resolve(cwd, optionIn(line, '-C --cd')?.value ?? ''), user.home)
  const files = [
    path.join(codexFolder(user), 'config.toml'),
    ...(profile ? [path.join(codexFolder(user), `${profile}.config.toml`)] : []),
    ...project.map((folder) => path.join(folder, '.codex/config.toml')),
  ]
  const texts = [...keptWords(line, '--disable'), ...(await Promise.all(files.map(settingsText)))]
  return texts.some((text) => SETS_BUDGET.test(text))
}

export const codexHeadless: HeadlessDriver = {
  syntax: SYNTAX,
  isHeadless: (line) => /^(exec|e)$/.test(operandsIn(line)[0]?.value ?? ''),
  obstacles: {
    '--ephemeral': 'saves no session',
    '--worktree': 'works in a folder of its own',
    '--cloud --remote': 'runs the session elsewhere',
  },
  plan: (line, context, { endOf }) => {
    const [exec, subcommand] = operandsIn(line)
    if (subcommand?.value === 'review') return 'a review cannot be continued'
    const announcedOn = optionIn(line, '--json --experimental-json') ? 'stdout' : 'stderr'
    return {
      args: line.args,
      singleResult: announcedOn === 'stderr',
      announcedOn,
      session: (opening) => Promise.resolve(ANNOUNCEMENTS[announcedOn].exec(opening)?.[1]),
      endOf,
      boundsLeft: async () =>
        (await hasBudget(line, context)) ? 'rollout_budget would be granted whole again' : [],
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
