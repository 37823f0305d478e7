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

export function createPrograms() {
  const programs = {
    installed: Object.keys(CLIS),
    /** Each question that reached a model. */
    asked: [],
    /** Gives `{ reply }` or `{ error }`. */
    answer: () => ({ reply: 'The checkout tests pass. Next: Open a pull request.' }),
    running: 0,
    mostAtOnce: 0,
  }

  async function run(child, command, args, env) {
    const prompt = await text(child.stdin)
    if (!programs.installed.includes(command))
      return child.emit('error', Object.assign(new Error('ENOENT'), { code: 'ENOENT' }))
    const model = args.find((arg) => arg.startsWith('--model='))?.slice('--model='.length)
    const ask = () => {
      const question = { name: `${command}/${model}`, prompt, env }
      programs.asked.push(question)
      return programs.answer(question)
    }
    child.stdout.end(await CLIS[command](args, ask))
    await new Promise(setImmediate)
  }

  programs.spawn = (command, args, { env }) => {
    const stdio = [new PassThrough(), new PassThrough(), new PassThrough()]
    const [stdin, stdout, stderr] = stdio
    const child = Object.assign(new EventEmitter(), { stdio, stdin, stdout, stderr })
    programs.mostAtOnce = Math.max(programs.mostAtOnce, ++programs.running)
    void run(child, command, args, env).then(() => {
      programs.running--
      child.emit('close', 0)
    })
    return child
  }
  return programs
}
