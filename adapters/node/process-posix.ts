import { spawn, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import type { Writable } from 'node:stream'
import type { Start } from './process.ts'

const ignore = (): void => undefined

/**
 * A process that gets SIGKILL cannot stop its children, so each program has a guard: a shell in a
 * session of its own, which reads the program's id and then orders. When it is told to, or its
 * input ends because we died, it stops the program. Descendants are listed first, since a tool may have
 * a process group of its own, and an orphan cannot be traced to the program. SIGINT is the signal
 * that every agent CLI takes as a request to stop its work.
 */
const GUARD = `
PATH=$PATH:/usr/bin:/bin family=
tree() {
  ps -A -ww -o pid= -o ppid= -o args= | awk -v root="$pid" '
    function list(id,  each) { print id; for (each in parent) if (parent[each] == id) list(each) }
    !(ENVIRON["SPARE"] && index($0, ENVIRON["SPARE"])) { parent[$1] = $2 }
    END { list(root) }'
}
read -r pid || exit
while read -r order; do
  case $order in
    release) exit ;;
    stop) set --; break ;;
    *) kill -s "$order" -- "-$pid" $(tree) ;;
  esac
done
if kill -0 "$pid"; then
  family=$(tree)
  kill -s INT "$pid"
  kill -s CONT -- "-$pid" $family
  tenths=50
  while [ $((tenths -= 1)) -ge 0 ] && kill -0 "$pid"; do sleep 0.1; done
fi
kill -s KILL -- "-$pid" $family
exec "$@"`

const guards = new Set<Writable>()

/** Starts a program in a group of its own, so that a signal reaches it once, and through us. */
export const startGuarded: Start = (program, args, options, stdio) => {
  const { cwd, env = process.env, spare, ifOrphaned = [] } = options
  const guard = spawn('/bin/sh', ['-c', GUARD, 'guard', ...ifOrphaned], {
    cwd,
    env: { ...env, SPARE: spare },
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  })
  const orders = guard.stdin.on('error', ignore)
  const gone = once(guard, 'close').then(ignore, ignore)
  let child: ChildProcess
  try {
    child = spawn(program, args, { cwd, env, stdio, detached: true })
  } catch (error) {
    orders.end()
    throw error
  }
  if (child.pid) orders.write(`${child.pid}\n`)
  guards.add(orders)

  const dismiss = (order: string): Promise<void> => {
    if (guards.delete(orders)) orders.end(child.pid ? order : '')
    return gone
  }
  return {
    child,
    stop: () => (guard.pid ? dismiss('stop\n') : Promise.resolve(void child.kill())),
    release: () => dismiss('release\n'),
  }
}

/** Pauses this process and every program that it runs, as Ctrl+Z would. Returns once continued. */
export const suspendProcesses = (): void => {
  for (const orders of guards) orders.write('STOP\n')
  process.kill(process.pid, 'SIGSTOP')
  for (const orders of guards) orders.write('CONT\n')
}
