import { useEffect, useState, type FC } from 'react'
import { View } from 'react-native'
import { choiceProblem } from '../../../../ports/host.ts'
import { Button, Consent, Failure, Note, Problem, ROW, TextField } from '../ui/controls.tsx'
import { useStore } from '../ui/hooks.tsx'
import { planText, TargetChoices } from './choices.tsx'
import type { Draft } from './draft.ts'

/** It has to fit Paseo's popover, 440 px high, so the choices take the brief's place when opened. */
export const HandoverForm: FC<{ draft: Draft; turn: string }> = ({ draft, turn }) => {
  const { proposal, choice, isEdited, sending, error } = useStore(draft.store)
  const [isChoosing, setChoosing] = useState(false)
  useEffect(draft.load, [draft])

  if (proposal === null)
    return error === null ? (
      <Note>Preparing the handover…</Note>
    ) : (
      <Failure error={error} onRetry={draft.load} />
    )
  if (choice === null) return <Note>No other provider is ready. Set one up in Paseo first.</Note>

  const { targets } = proposal
  const problem = choiceProblem(targets, choice)
  const widens = targets.find(({ id }) => id === choice.provider)?.widening.includes(choice.mode)
  const sendable = (
    <>
      <TextField
        label="Brief"
        height={140}
        value={choice.brief}
        onChange={(brief) => draft.change({ brief })}
      />
      {widens && (
        <Consent
          label="Go ahead, though the new agent may be allowed to do more than this one."
          checked={choice.confirmed}
          onChange={(confirmed) => draft.change({ confirmed })}
        />
      )}
      <Note>
        {problem ?? 'The new agent gets this brief, and can read the whole of this chat.'}
      </Note>
      <View style={ROW}>
        <View style={{ flex: 1 }}>
          <Button
            primary
            label={sending ? 'Starting…' : 'Send'}
            disabled={sending || problem !== null}
            onPress={() => draft.send(turn)}
          />
        </View>
        <Button label="Reset" disabled={sending || !isEdited} onPress={draft.reset} />
      </View>
      <Problem text={error} />
    </>
  )

  return (
    <View style={{ gap: 10 }}>
      <View style={{ ...ROW, flexWrap: 'nowrap', justifyContent: 'space-between' }}>
        <Note tone="plain">{planText(targets, choice)}</Note>
        <Button label={isChoosing ? 'Done' : 'Change'} onPress={() => setChoosing(!isChoosing)} />
      </View>
      {isChoosing ? <TargetChoices {...{ targets, choice }} change={draft.change} /> : sendable}
    </View>
  )
}
