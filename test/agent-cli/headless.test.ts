import { expect, test } from 'vitest'
import { planHeadless } from '../../adapters/agent-cli/index.ts'
import { userWith } from '../terminal/stand-in.ts'

const ID = '8a1b787d-92cf-451b-8375-8bd16814963f'

const planOf = (command: string) => {
  const [program, ...args] = command.split(' ')
  return planHeadless(args, { program, env: {}, cwd: '/', zone: 'UTC', startedAt: 0 })
}

test.each([
  ['claude -pc --output-format json go', '--resume=ID -p --output-format json'],
  [`claude -p -r ${ID} --fork-session go`, '--resume=ID -p'],
  [
    'claude -p --tools=Read go --new-flag --new=1',
    '--resume=ID -p --tools=Read --new-flag --new=1',
  ],
  ['/opt/codex -a never e -mgpt go -i a.png b.png', '-a never e -mgpt resume ID -'],
  ['codex exec -s read-only resume --last -m gpt go', 'exec -s read-only -m gpt resume ID -'],
  ['codex exec -o /dev/fd/1 -i /dev/fd/63', 'exec -o /dev/fd/1 resume ID -'],
  ['codex exec -- review', 'exec resume ID -'],
  ['opencode run -p hunter2 go', 'run --session=ID'],
  ['opencode run --auto false go -f a b', 'run --auto false --session=ID'],
])('%s resumes as %s', (command, expected) => {
  expect(planOf(command).run.resumeArgs('ID').join(' ')).toBe(expected)
})

test.each([
  ['claude -p --no-session-persistence', 'saves no session'],
  ['claude -p --max-budget-usd 5', 'whole budget again'],
  ['claude -p --task-budget 5000 go', 'whole budget again'],
  ['claude -p --input-format=stream-json', 'messages unread'],
  ['claude -p --continue', 'does not name its session'],
  ['claude -p --resume my-work', 'does not name its session'],
  ['claude -p --new-flag word', 'not known what --new-flag takes'],
  ['claude -p --mcp-config a.json /dev/fd/63', '/dev/fd/63 can be used only once'],
  ['codex exec --output-schema=/dev/stdin go', 'only once'],
  ['codex exec review --uncommitted', 'review'],
  ['codex exec --worktree', 'folder of its own'],
  ['opencode run -s ses_1 --fork', 'does not name its session'],
  ['opencode run --command init', 'a resume would lose'],
  ['opencode run --attach server', 'elsewhere'],
])('%s is run only once', (command, why) => {
  expect(planOf(command)).toMatchObject({ kind: 'one-shot', why: expect.stringContaining(why) })
})

test.each([
  [`claude -p --resume ${ID}`, '"session_id":"other"', ID],
  [`claude -p --session-id ${ID}`, '', ID],
  ['claude -p -c --output-format json', `{"session_id":"${ID}"}`, ID],
  ['codex exec', `session id: ${ID}\nuser\nsession id: ${'0'.repeat(36)}\n`, ID],
  ['codex exec', 'session id: my-work\n', undefined],
  ['opencode run -s ses_1', '', 'ses_1'],
  ["opencode run -s ses_1'", '', undefined],
])('%s, printing %j, is on session %s', async (command, opening, session) => {
  expect(await planOf(command).run.session(opening)).toBe(session)
})

test.each([
  ['1.19.5', '{"name":"build"}', []],
  ['1.19.5', '{"name":"build","steps":7}', expect.stringContaining('steps')],
  ['1.19.5', 'Error: database is locked', 'unknown'],
  ['1.19.5', '{"error":"busy"}', 'unknown'],
  ['2.2.5', '{"data":[{"id":"build"},{"id":"plan","steps":7}]}', []],
  ['2.2.5', '{"data":[]}', 'unknown'],
  ['2.2.5', '', 'unknown'],
])("OpenCode %s's answer %j about its agent leaves bounds %j", async (version, answer, bounds) => {
  const message = { agent: 'build', time: { created: 1 } }
  const opencode = `case "$*" in
    --version) echo ${version} ;;
    db*) echo '${JSON.stringify([{ data: JSON.stringify(message) }])}' ;;
    */message*) echo '${JSON.stringify({ data: [message] })}' ;;
    *) echo '${answer}' ;;
  esac`
  const { env, home: cwd } = userWith({ opencode })
  const { run } = planHeadless(['run'], {
    program: 'opencode',
    env,
    cwd,
    zone: 'UTC',
    startedAt: 0,
  })
  expect(await run.boundsLeft('ses_1').catch(() => 'unknown')).toEqual(bounds)
})

test('OpenCode is read through a file, as it cuts short what it prints to a pipe', async () => {
  const page = JSON.stringify({ data: [{ type: 'user', time: { created: 7 } }] })
  const opencode = `[ "$1" = --version ] && exec echo 2.2.5
    if [ -f /dev/stdout ]; then echo '${page}'; else echo '${page.slice(0, 20)}'; fi`
  const { env, home: cwd } = userWith({ opencode })
  const { run } = planHeadless(['run'], { program: 'opencode', env, cwd, zone: 'UTC' })
  expect(await run.endOf('ses_1')).toMatchObject({ turn: { endedAt: 7 } })
})
