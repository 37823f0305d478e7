import { useSettings } from '@getpaseo/plugin/client'
import { useState, type FC, type ReactNode } from 'react'
import { View } from 'react-native'
import { messageOf } from '../../shared/errors.ts'
import { recapSettings, type RecapCard } from '../../shared/recap.ts'
import type { Theme } from '../api.ts'
import { Button, Note, ROW } from '../ui/controls.tsx'
import { isBusy, type Recaps } from './recaps.ts'

interface Props {
  readonly theme: Theme
  readonly recaps: Recaps
  readonly card: RecapCard
  /** The agent's title, where several are listed. */
  readonly subject?: string
  readonly children?: ReactNode
}

/** Only an app can save settings, so it turns the switch on before it asks again. */
const AllowFallback: FC<{ theme: Theme; model: string; onAllowed: () => void }> = ({
  theme,
  model,
  onAllowed,
}) => {
  const saved = useSettings(recapSettings)
  if (saved.status !== 'ready') return null
  const allow = async (): Promise<void> => {
    if (await saved.save({ ...saved.values, fallback: true }, saved.revision)) onAllowed()
    else await saved.reload()
  }
  return (
    <>
      <Button
        theme={theme}
        label={`Allow fallback to ${model}`}
        disabled={saved.saving}
        onPress={() => void allow()}
      />
      {saved.saveError !== null && (
        <Note theme={theme} tone="danger">
          {saved.saveError}
        </Note>
      )}
    </>
  )
}

/** The ways to ask for a recap. */
export const Actions: FC<Props> = ({ theme, recaps, card, subject = '', children }) => {
  const [error, setError] = useState<string | null>(null)
  const generate = (): void => {
    setError(null)
    recaps.generate(card.agentId).catch((cause: unknown) => setError(messageOf(cause)))
  }
  return (
    <View style={ROW}>
      <Button
        {...{ theme, subject }}
        label={card.latest ? 'Regenerate' : 'Generate recap'}
        disabled={isBusy(card)}
        onPress={generate}
      />
      {card.heldBack !== null && (
        <AllowFallback theme={theme} model={card.heldBack} onAllowed={generate} />
      )}
      {children}
      {error !== null && (
        <Note theme={theme} tone="danger">
          {error}
        </Note>
      )}
    </View>
  )
}
