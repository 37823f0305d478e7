import { View } from 'react-native'
import type { Detail } from '../resume/card.tsx'
import { Note } from '../ui/controls.tsx'
import { useStore } from '../ui/store.ts'
import { Actions } from './actions.tsx'
import { isBusy, type Recaps } from './recaps.ts'
import { RecapText } from './text.tsx'

/** An agent's latest recap in a list of agents, what went wrong with it, and the way to get another. */
export const glanceOf = (recaps: Recaps): Detail =>
  function Glance({ theme, agentId, title }) {
    const { now } = useStore(recaps.store)
    const card = recaps.cards.get(agentId)
    if (!card) return null

    const quoted = { paddingLeft: 12, borderLeftWidth: 2, borderColor: theme.colors.border }
    return (
      <View style={{ ...(card.latest && quoted), gap: 8 }}>
        {card.latest && <RecapText theme={theme} recap={card.latest} now={now} />}
        {card.notes.map((note) => (
          <Note key={note} theme={theme} tone="warning">
            {note}
          </Note>
        ))}
        <Actions {...{ theme, recaps, card }} subject={title} />
        {(isBusy(card) || card.status === 'failed') && <Note theme={theme}>{card.message}</Note>}
      </View>
    )
  }
