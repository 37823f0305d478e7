import catalogues from './catalogues.json' with { type: 'json' }

/** Claude and Codex, as a real daemon listed them. */
export const realProviders = () => structuredClone(catalogues)

const named = (labels) => Object.entries(labels).map(([id, label]) => ({ id, label }))

const thinkingOptions = named({ low: 'Low', medium: 'Medium', high: 'High' })

const ready = (provider, label, models, modes, more) => ({
  ...{ provider, label, status: 'ready', enabled: true },
  models: named(models).map((model, index) => ({
    ...model,
    isDefault: index === 0,
    thinkingOptions,
  })),
  modes: named(modes),
  ...more,
})

export const providers = () => [
  ready(
    'gemini',
    'Gemini',
    { pro: 'Gemini Pro' },
    { default: 'Ask', autoEdit: 'Edit', yolo: 'YOLO' },
  ),
  ready('opencode', 'OpenCode', { 'zen/big': 'Big' }, { build: 'Build', plan: 'Plan' }),
  ready(
    'codex',
    'Codex',
    { 'gpt-large': 'GPT Large', 'gpt-mini': 'GPT Mini' },
    { auto: 'Default', 'auto-review': 'Auto-review', 'full-access': 'Full access' },
    { defaultModeId: 'auto-review' },
  ),
  ready('claude', 'Claude', { opus: 'Opus' }, { plan: 'Plan', acceptEdits: 'Accept edits' }),
  ready('copilot', 'Copilot', { gpt: 'GPT' }, {}, { status: 'unavailable' }),
]
