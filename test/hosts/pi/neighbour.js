// Another extension, of the kinds that users install beside ours.
export default function neighbour(pi) {
  pi.on('input', ({ text }) => ({ action: text.startsWith('note:') ? 'handled' : 'continue' }))
  pi.registerCommand('ask', {
    description: 'Opens a dialog',
    handler: (_, ctx) => void ctx.ui.confirm('Deploy?', 'To production'),
  })
  pi.registerTool({
    name: 'hand_back',
    label: 'Hand back',
    description: 'Ends the turn',
    parameters: { type: 'object', properties: {} },
    execute: async () => ({ content: [{ type: 'text', text: 'Over to you' }], terminate: true }),
  })
  pi.registerVirtualModel({
    provider: 'router',
    id: 'auto',
    name: 'Auto',
    contextWindow: 100_000,
    route: (_, ctx) => ({ model: ctx.modelRegistry.find('acme', 'large'), thinkingLevel: 'off' }),
  })
}
