import { ScrollView } from '@getpaseo/plugin/client/ui'
import { useState, type FC } from 'react'
import { View } from 'react-native'
import { listUsage, type Card } from '../../shared/resume.ts'
import type { Client, ScreenProps } from '../api.ts'
import { Button, Note, Problem } from '../ui/controls.tsx'
import {
  Steadiness,
  useAttempt,
  useColors,
  useLoaded,
  useSteadiness,
  useStore,
} from '../ui/hooks.tsx'
import { timeText } from '../ui/time.ts'
import { AgentCard, type Parts } from './card.tsx'

const PAGE = 50

const LOST = 'The plugin is not answering, so this list may be out of date.'

const GROUPS = ['Needs you', 'Stopped or waiting', 'Finished while you were away']

/** Stopped and waiting agents are one group, so that arming a wait moves no card. */
const groupOf = ({ status }: Card): number =>
  status === 'needs-you' ? 0 : status === 'finished' ? 2 : 1

/** Each account's windows, where Paseo reports them. They come late, so they go below every button. */
const Usage: FC<{ client: Client; now: number }> = ({ client, now }) => {
  const windows = useLoaded(() => client.rpc(listUsage, {})).value ?? []
  const { surface2, accent, statusWarning } = useColors()
  return windows.map(({ provider, name, usedPercent, resetsAt }, index) => (
    <View key={index} style={{ gap: 4 }}>
      <Note>
        {`${provider} · ${name} ${Math.floor(usedPercent)}%`}
        {resetsAt !== null && ` · resets ${timeText(resetsAt, now)}`}
      </Note>
      <View style={{ borderRadius: 2, backgroundColor: surface2 }}>
        <View
          style={{
            height: 4,
            borderRadius: 2,
            width: `${Math.min(usedPercent, 100)}%`,
            backgroundColor: usedPercent < 80 ? accent : statusWarning,
          }}
        />
      </View>
    </View>
  ))
}

/** Every agent that is stopped, waiting or has news. Within a group, the latest comes first. */
export const StoppedAgents: FC<ScreenProps & Parts & { client: Client }> = (props) => {
  const { board, client, layout } = props
  const { status, problem, now } = useStore(board.store)
  const [count, setCount] = useState(PAGE)
  const [error, attempt] = useAttempt()
  const cards = [...board.cards.values()].sort((a, b) => groupOf(a) - groupOf(b) || b.at - a.at)
  const shown = cards.slice(0, count)
  const resumable = cards.filter(({ inResumeAll }) => inResumeAll)
  const buttons = shown.map((card) => [card.agentId, card.turn, card.actions])
  const steadiness = useSteadiness([status, problem, error, resumable.length, buttons].join())
  const resumeAll = (): void => attempt(board.resumeAll(resumable))

  return (
    <Steadiness.Provider value={steadiness}>
      <ScrollView
        style={{ flex: 1, backgroundColor: props.theme.colors.surface0 }}
        contentContainerStyle={{
          gap: 12,
          padding: layout.compact ? 12 : 24,
          width: '100%',
          maxWidth: 760,
          alignSelf: 'center',
        }}
      >
        {status === 'loading' && <Note>Loading…</Note>}
        {status === 'lost' && <Problem text={LOST} />}
        <Problem text={problem && `Last problem: ${problem}`} />
        <Problem text={error} />
        {status === 'ready' && cards.length === 0 && <Note>No agent is stopped or waiting.</Note>}
        {resumable.length > 1 && (
          <Button primary label={`Resume all (${resumable.length})`} onPress={resumeAll} />
        )}
        {GROUPS.flatMap((name, group) => {
          const members = shown.filter((card) => groupOf(card) === group)
          return [
            members.length > 0 && <Note key={name}>{name}</Note>,
            ...members.map((card) => (
              <AgentCard key={card.agentId} {...props} card={card} now={now} />
            )),
          ]
        })}
        {cards.length > count && (
          <Button label="Show more" onPress={() => setCount(count + PAGE)} />
        )}
        <Usage {...{ client, now }} />
      </ScrollView>
    </Steadiness.Provider>
  )
}
