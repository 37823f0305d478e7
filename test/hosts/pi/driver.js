// A second extension, for what RPC cannot ask of pi.
export default function driver(pi) {
  // A limit on file size stands in for a full disk, which sends no signal.
  process.on('SIGXFSZ', () => {})
  const commands = {
    'do-reload': (_, ctx) => ctx.reload(),
    'do-tree': (id, ctx) => ctx.navigateTree(id, { summarize: false }),
    'do-turn': (content) =>
      pi.sendMessage({ customType: 'driver', content, display: true }, { triggerTurn: true }),
    'do-prompt': (text) => pi.sendUserMessage(text),
    'do-note': (content) => pi.sendMessage({ customType: 'driver', content, display: true }),
    // The wall clock jumps and timers do not, as when a laptop wakes.
    'do-sleep': (ms) => {
      const Real = Date
      const now = () => Real.now() + Number(ms)
      globalThis.Date = new Proxy(Real, {
        construct: (_, given) => new Real(...(given.length > 0 ? given : [now()])),
        get: (_, key) => (key === 'now' ? now : Real[key]),
      })
    },
  }
  for (const [name, handler] of Object.entries(commands))
    pi.registerCommand(name, { description: name, handler })
}
