import { useEffect, type FC } from 'react'
import { View } from 'react-native'
import { type HandoverChoice, type Named, type Target } from '../../../../core/public.ts'
import { choiceProblem } from '../../../../ports/host.ts'
import type { HostProps, Theme } from '../api.ts'
import { Button, Choices, Consent, Failure, Note, TextArea } from '../ui/controls.tsx'
import { useStore } from '../ui/store.ts'
import { matched, type Draft } from './draft.ts'

const marked = ({ id, label, exhausted }: Named & { exhausted: boolean }): Named => ({
  id,
  label: exhausted ? `${label} · limit reached` : label,
})

interface FieldProps {
  readonly theme: Theme
  readonly targets: readonly Target[]
  readonly choice: HandoverChoice
  readonly change: Draft['change']
}

const TargetFields: FC<FieldProps> = ({ theme, targets, choice, change }) => {
  const target = targets.find(({ id }) => id === choice.provider)
  const models = target?.models ?? []
  const modelOf = (wanted: string) => models.find(({ id }) => id === wanted)
  const pickProvider = (wanted: string): void => {
    const next = targets.find(({ id }) => id === wanted)
    if (next && next !== target) change(matched(next))
  }

  return (
    <>
      <Choices
        theme={theme}
        label="Provider"
        options={targets.map(marked)}
        value={choice.provider}
        onChange={pickProvider}
      />
      <Choices
        theme={theme}
        label="Model"
        options={models.map(marked)}
        value={choice.model}
        onChange={(model) => change({ model, effort: modelOf(model)?.effort ?? null })}
      />
      <Choices
        theme={theme}
        label="Effort"
        options={modelOf(choice.model)?.efforts ?? []}
        value={choice.effort}
        onChange={(effort) => change({ effort })}
      />
      <Choices
        theme={theme}
        label="Mode"
        options={target?.modes ?? []}
        value={choice.mode}
        onChange={(mode) => change({ mode, confirmed: false })}
      />
      {target?.widening.includes(choice.mode) && (
        <Consent
          theme={theme}
          label="Go ahead, though the new agent may be allowed to do more than this one."
          checked={choice.confirmed}
          onChange={(confirmed) => change({ confirmed })}
        />
      )}
    </>
  )
}

export const HandoverForm: FC<HostProps & { draft: Draft }> = ({ theme, draft }) => {
  const { targets, choice, sending, error } = useStore(draft.store)
  useEffect(draft.load, [draft])

  if (targets === null)
    return error === null ? (
      <Note theme={theme}>Preparing the handover…</Note>
    ) : (
      <Failure theme={theme} error={error} onRetry={draft.load} />
    )
  if (choice === null)
    return <Note theme={theme}>No other provider is ready. Set one up in Paseo first.</Note>

  const problem = choiceProblem(targets, choice)
  return (
    <View style={{ gap: 12 }}>
      <TargetFields theme={theme} targets={targets} choice={choice} change={draft.change} />
      <View style={{ gap: 6 }}>
        <Note theme={theme}>Brief</Note>
        <TextArea
          theme={theme}
          label="Brief"
          height={150}
          value={choice.brief}
          onChange={(brief) => draft.change({ brief })}
        />
      </View>
      <Note theme={theme}>
        {problem ?? 'The new agent gets this brief, and can read the whole of this chat.'}
      </Note>
      {error !== null && (
        <Note theme={theme} tone="danger">
          {error}
        </Note>
      )}
      <Button
        theme={theme}
        primary
        label={sending ? 'Starting…' : 'Send'}
        disabled={sending || problem !== null}
        onPress={draft.send}
      />
    </View>
  )
}
