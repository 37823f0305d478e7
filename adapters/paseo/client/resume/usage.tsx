import type { FC } from 'react'
import { View } from 'react-native'
import { listUsage } from '../../shared/resume.ts'
import type { Client, Theme } from '../api.ts'
import { Note } from '../ui/controls.tsx'
import { useLoaded } from '../ui/loaded.ts'
import { timeText } from '../ui/time.ts'

/** Each account's windows, where Paseo reports them. They come late, so they go below every button. */
export const Usage: FC<{ theme: Theme; client: Client; now: number }> = ({
  theme,
  client,
  now,
}) => {
  const windows = useLoaded(() => client.rpc(listUsage, {})).value ?? []
  const { surface2, accent, statusWarning } = theme.colors
  return windows.map(({ provider, name, usedPercent, resetsAt }, index) => (
    <View key={index} style={{ gap: 4 }}>
      <Note theme={theme}>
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
