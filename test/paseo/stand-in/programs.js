// Scripted CLIs in place of `spawn`, so that no story starts a program of this machine.
import { EventEmitter } from 'node:events'
import { PassThrough } from 'node:stream'
import { text } from 'node:stream/consumers'

const lines = (...events) => events.map((event) => JSON.stringify(event)).join('\n')

/** What each CLI prints, given its arguments and a function that asks its model. */
const CLIS = {
  async claude(args, ask) {
    const { reply, error } = await ask()
    return lines({ type: 'result', is_error: Boolean(error), result: error ?? reply })
  },
  async codex([command], ask) {
    if (command === '--version') return 'codex-cli 0.177.4'
    if (command === 'debug') return lines({ models: [{ slug: 'gpt-6-luna' }] })
    const { reply, error } = await ask()
    return error
      ? lines({ type: 'turn.failed', error: { message: error } })
      : lines({ type: 'item.completed', item: { type: 'agent_message', text: reply } })
  },
}

/** `paseo` plays that command, given its arguments and environment. */
export function createPrograms(paseo) {
  const programs = {
    installed: Object.keys(CLIS),
    /** Each question that reached a model. */
    asked: [],
    /** Gives `{ reply }` or `{ error }`. */
    answer: () => ({ reply: 'The checkout tests pass. Next: Open a pull request.' }),
    /** Every agent's folder is on this one. */
    branch: 'main',
    /** By name: what another program prints, given its input. */
    others: {},
    running: 0,
    mostAtOnce: 0,
  }

  /** What stops each running program, by its id. */
  const killers = new Map()
  let lastPid = 0

  const newChild = () => {
    const [stdin, stdout, stderr] = [new PassThrough(), new PassThrough(), new PassThrough()]
    return Object.assign(new EventEmitter(), { stdin, stdout, stderr })
  }

  /** The shell that the spawner starts beside each program, to stop it. */
  function startGuard() {
    const guard = Object.assign(newChild(), { pid: ++lastPid })
    void text(guard.stdin).then((orders) => {
      const [pid, order] = orders.split('\n')
      if (order !== 'release') killers.get(Number(pid))?.()
      guard.emit('close', 0)
    })
    return guard
  }

  /** `main` gets the input, and gives the output or throws the complaint. */
  function start(main) {
    const child = Object.assign(newChild(), { pid: ++lastPid })
    const exit = (code, signal, output, complaint) => {
      if (!killers.delete(child.pid)) return
      child.stdout.end(output)
      child.stderr.end(complaint)
      child.emit('exit', code, signal)
    }
    killers.set(child.pid, () => exit(null, 'SIGINT'))
    process.nextTick(() => child.emit('spawn'))
    text(child.stdin)
      .then(main)
      .then(
        (output) => exit(0, null, output),
        ({ message }) => exit(1, null, '', message),
      )
    return child
  }

  function failToStart() {
    const child = newChild()
    const error = Object.assign(new Error('ENOENT'), { code: 'ENOENT' })
    process.nextTick(() => child.emit('error', error))
    return child
  }

  async function runCli(command, args, env, prompt) {
    const model = args.find((arg) => arg.startsWith('--model='))?.slice('--model='.length)
    const ask = () => {
      const question = { name: `${command}/${model}`, prompt, env }
      programs.asked.push(question)
      return programs.answer(question)
    }
    const output = await CLIS[command](args, ask)
    await new Promise(setImmediate)
    return output
  }

  programs.spawn = (command, args, { env }) => {
    if (command === '/bin/sh') return startGuard()
    if (command === 'paseo') return start(() => paseo(args, env))
    if (command === 'git')
      return start(() => (args[0] === 'rev-parse' ? 'c0ffee' : programs.branch))
    if (programs.others[command]) return start(programs.others[command])
    if (!programs.installed.includes(command)) return failToStart()
    programs.mostAtOnce = Math.max(programs.mostAtOnce, ++programs.running)
    const child = start((prompt) => runCli(command, args, env, prompt))
    return child.once('exit', () => programs.running--)
  }
  return programs
}
