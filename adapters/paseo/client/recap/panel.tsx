// An agent's recaps: in its pill's popover, and at a glance in the list.
import { useSettings } from '@getpaseo/plugin/client'
import { useState, type FC, type ReactNode } from 'react'
import { View } from 'react-native'
import { recapSettings, type RecapCard, type ShownRecap } from '../../shared/recap.ts'
import type { Detail } from '../resume/card.tsx'
import { Button, Failure, Note, Problem, ROW } from '../ui/controls.tsx'
import { useAttempt, useColors, useLoaded, useStore } from '../ui/hooks.tsx'
import { ageText, timedText } from '../ui/time.ts'
import { isBusy, type Recaps } from './recaps.ts'

const LOST = 'The plugin is not answering, so this may be out of date.'

/** One recap, above who wrote it and when. */
const RecapText: FC<{ recap: ShownRecap; now: number }> = ({
  recap: { at, writer, away, summary, next },
  now,
}) => (
  <View style={{ gap: 4 }}>
    {away && <Note tone="plain">{timedText(away, now)}</Note>}
    <Note tone="plain">{summary}</Note>
    {next !== null && <Note tone="plain">{`Next: ${next}`}</Note>}
    <Note>{`${writer === null ? 'Local recap' : `Recap by ${writer}`} · ${ageText(at, now)}`}</Note>
  </View>
)

const warningOf = (note: string): ReactNode => <Problem key={note} tone="warning" text={note} />

/** Only an app can save settings, so it turns the switch on before it asks again. */
const AllowFallback: FC<{ model: string; onAllowed: () => void }> = ({ model, onAllowed }) => {
  const saved = useSettings(recapSettings)
  if (saved.status !== 'ready') return null
  const allow = async (): Promise<void> => {
    if (await saved.save({ ...saved.values, fallback: true }, saved.revision)) onAllowed()
    else await saved.reload()
  }
  return (
    <>
      <Button
        label={`Allow fallback to ${model}`}
        disabled={saved.saving}
        onPress={() => void allow()}
      />
      <Note>
        This turns the fallback on for every agent. If {model} fails, other providers’ small models
        follow.
      </Note>
      <Problem text={saved.saveError} />
    </>
  )
}

interface ActionsProps {
  readonly recaps: Recaps
  readonly card: RecapCard
  /** The agent's title, where several are listed. */
  readonly subject?: string
  readonly children?: ReactNode
}

/** The ways to ask for a recap. */
const Actions: FC<ActionsProps> = ({ recaps, card, subject = '', children }) => {
  const [error, attempt] = useAttempt()
  const generate = (): void => attempt(recaps.generate(card.agentId))
  const label = card.latest ? 'Regenerate' : 'Generate recap'
  return (
    <View style={ROW}>
      <Button label={label} subject={subject} disabled={isBusy(card)} onPress={generate} />
      {card.heldBack !== null && <AllowFallback model={card.heldBack} onAllowed={generate} />}
      {children}
      <Problem text={error} />
    </View>
  )
}

const Earlier: FC<{ load: () => Promise<readonly ShownRecap[]>; now: number }> = ({
  load,
  now,
}) => {
  const divided = { paddingTop: 12, borderTopWidth: 1, borderColor: useColors().border }
  const { value, error, retry } = useLoaded(load)
  if (error !== null) return <Failure error={error} onRetry={retry} />
  if (value === null) return <Note>Loading…</Note>
  return value.map((recap, index) => (
    <View key={index} style={divided}>
      <RecapText recap={recap} now={now} />
    </View>
  ))
}

/** What the pill opens: the latest recap, what is being done about the next, and the earlier ones. */
export const RecapPopover: FC<{ recaps: Recaps; agentId: string }> = ({ recaps, agentId }) => {
  const { now, ...feed } = useStore(recaps.store)
  const [showsEarlier, setShowsEarlier] = useState(false)
  const card = recaps.cards.get(agentId)
  if (!card) return null

  const { latest, earlier, status, message, notes } = card
  return (
    <View style={{ gap: 12 }}>
      {latest ? <RecapText recap={latest} now={now} /> : <Note tone="plain">No recap yet.</Note>}
      <Problem tone="warning" text={feed.status === 'lost' ? LOST : feed.problem} />
      {notes.map(warningOf)}
      <Problem tone={status === 'failed' ? 'danger' : 'muted'} text={message} />
      <Actions recaps={recaps} card={card}>
        {earlier > 0 && (
          <Button
            label={showsEarlier ? 'Hide earlier' : `Earlier (${earlier})`}
            onPress={() => setShowsEarlier(!showsEarlier)}
          />
        )}
      </Actions>
      {showsEarlier && <Earlier key={latest?.at} load={() => recaps.earlier(agentId)} now={now} />}
    </View>
  )
}

/** An agent's latest recap in a list of agents, what went wrong with it, and the way to get another. */
export const glanceOf = (recaps: Recaps): Detail =>
  function Glance({ agentId, title }) {
    const quoted = { paddingLeft: 12, borderLeftWidth: 2, borderColor: useColors().border }
    const { now } = useStore(recaps.store)
    const card = recaps.cards.get(agentId)
    if (!card) return null
    return (
      <View style={{ ...(card.latest && quoted), gap: 8 }}>
        {card.latest && <RecapText recap={card.latest} now={now} />}
        {card.notes.map(warningOf)}
        <Actions recaps={recaps} card={card} subject={title} />
        {(isBusy(card) || card.status === 'failed') && <Note>{card.message}</Note>}
      </View>
    )
  }
