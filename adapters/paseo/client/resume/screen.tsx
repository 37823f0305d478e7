import { ScrollView } from '@getpaseo/plugin/client/ui'
import { useState, type FC } from 'react'
import { messageOf } from '../../shared/errors.ts'
import type { Card } from '../../shared/resume.ts'
import type { Client, ScreenProps } from '../api.ts'
import { Button, Note } from '../ui/controls.tsx'
import { Steadiness, useSteadiness } from '../ui/steady.ts'
import { useStore } from '../ui/store.ts'
import { AgentCard, type Parts } from './card.tsx'
import { Usage } from './usage.tsx'

const PAGE = 50

const GROUPS = ['Needs you', 'Stopped or waiting', 'Finished while you were away']

/** Stopped and waiting agents are one group, so that arming a wait moves no card. */
const groupOf = ({ status }: Card): number =>
  status === 'needs-you' ? 0 : status === 'finished' ? 2 : 1

/** Every agent that is stopped, waiting or has news. Within a group, the latest comes first. */
export const StoppedAgents: FC<ScreenProps & Parts & { client: Client }> = (props) => {
  const { board, client, theme, layout } = props
  const { status, problem, now } = useStore(board.store)
  const [count, setCount] = useState(PAGE)
  const [error, setError] = useState<string | null>(null)
  const cards = [...board.cards.values()].sort((a, b) => groupOf(a) - groupOf(b) || b.at - a.at)
  const shown = cards.slice(0, count)
  const resumable = cards.filter(({ inResumeAll }) => inResumeAll)
  const steadiness = useSteadiness(
    [
      status,
      problem,
      error,
      resumable.length,
      shown.map((card) => [card.agentId, card.turn, card.actions]),
    ].join(),
  )
  const resumeAll = (): void => {
    setError(null)
    board.resumeAll(resumable).catch((cause: unknown) => setError(messageOf(cause)))
  }
  const problems = [
    status === 'lost' ? 'The plugin is not answering, so this list may be out of date.' : null,
    problem && `Last problem: ${problem}`,
    error,
  ]

  return (
    <Steadiness.Provider value={steadiness}>
      <ScrollView
        style={{ flex: 1, backgroundColor: theme.colors.surface0 }}
        contentContainerStyle={{
          gap: 12,
          padding: layout.compact ? 12 : 24,
          width: '100%',
          maxWidth: 760,
          alignSelf: 'center',
        }}
      >
        {status === 'loading' && <Note theme={theme}>Loading…</Note>}
        {problems.map(
          (text) =>
            text && (
              <Note key={text} theme={theme} tone="danger">
                {text}
              </Note>
            ),
        )}
        {status === 'ready' && cards.length === 0 && (
          <Note theme={theme}>No agent is stopped or waiting.</Note>
        )}
        {resumable.length > 1 && (
          <Button
            theme={theme}
            primary
            label={`Resume all (${resumable.length})`}
            onPress={resumeAll}
          />
        )}
        {GROUPS.flatMap((name, group) => {
          const members = shown.filter((card) => groupOf(card) === group)
          return [
            members.length > 0 && (
              <Note key={name} theme={theme}>
                {name}
              </Note>
            ),
            ...members.map((card) => (
              <AgentCard key={card.agentId} {...props} card={card} now={now} />
            )),
          ]
        })}
        {cards.length > count && (
          <Button theme={theme} label="Show more" onPress={() => setCount(count + PAGE)} />
        )}
        <Usage {...{ theme, client, now }} />
      </ScrollView>
    </Steadiness.Provider>
  )
}
