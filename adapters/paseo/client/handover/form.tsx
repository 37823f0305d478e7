import { useEffect, useState, type FC } from 'react'
import { View } from 'react-native'
import { choiceProblem } from '../../../../ports/host.ts'
import type { Theme } from '../api.ts'
import { Button, Consent, Failure, Note, ROW, TextField } from '../ui/controls.tsx'
import { useStore } from '../ui/store.ts'
import { planText, TargetChoices } from './choices.tsx'
import type { Draft } from './draft.ts'

/** It has to fit Paseo's popover, 440 px high, so the choices take the brief's place when opened. */
export const HandoverForm: FC<{ theme: Theme; draft: Draft; turn: string }> = ({
  theme,
  draft,
  turn,
}) => {
  const { proposal, choice, isEdited, sending, error } = useStore(draft.store)
  const [isChoosing, setChoosing] = useState(false)
  useEffect(draft.load, [draft])

  if (proposal === null)
    return error === null ? (
      <Note theme={theme}>Preparing the handover…</Note>
    ) : (
      <Failure theme={theme} error={error} onRetry={draft.load} />
    )
  if (choice === null)
    return <Note theme={theme}>No other provider is ready. Set one up in Paseo first.</Note>

  const { targets } = proposal
  const problem = choiceProblem(targets, choice)
  const widens = targets.find(({ id }) => id === choice.provider)?.widening.includes(choice.mode)
  const sendable = (
    <>
      <TextField
        theme={theme}
        label="Brief"
        height={140}
        value={choice.brief}
        onChange={(brief) => draft.change({ brief })}
      />
      {widens && (
        <Consent
          theme={theme}
          label="Go ahead, though the new agent may be allowed to do more than this one."
          checked={choice.confirmed}
          onChange={(confirmed) => draft.change({ confirmed })}
        />
      )}
      <Note theme={theme}>
        {problem ?? 'The new agent gets this brief, and can read the whole of this chat.'}
      </Note>
      <View style={ROW}>
        <View style={{ flex: 1 }}>
          <Button
            theme={theme}
            primary
            label={sending ? 'Starting…' : 'Send'}
            disabled={sending || problem !== null}
            onPress={() => draft.send(turn)}
          />
        </View>
        <Button theme={theme} label="Reset" disabled={sending || !isEdited} onPress={draft.reset} />
      </View>
      {error !== null && (
        <Note theme={theme} tone="danger">
          {error}
        </Note>
      )}
    </>
  )

  return (
    <View style={{ gap: 10 }}>
      <View style={{ ...ROW, flexWrap: 'nowrap', justifyContent: 'space-between' }}>
        <Note theme={theme} tone="plain">
          {planText(targets, choice)}
        </Note>
        <Button
          theme={theme}
          label={isChoosing ? 'Done' : 'Change'}
          onPress={() => setChoosing(!isChoosing)}
        />
      </View>
      {isChoosing ? (
        <TargetChoices {...{ theme, targets, choice }} change={draft.change} />
      ) : (
        sendable
      )}
    </View>
  )
}
