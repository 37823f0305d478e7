import type { FC } from 'react'
import { View } from 'react-native'
import type { ShownRecap } from '../../shared/recap.ts'
import type { Theme } from '../api.ts'
import { Note } from '../ui/controls.tsx'
import { ageText, timedText } from '../ui/time.ts'

/** One recap, above who wrote it and when. */
export const RecapText: FC<{ theme: Theme; recap: ShownRecap; now: number }> = ({
  theme,
  recap: { at, writer, away, summary, next },
  now,
}) => (
  <View style={{ gap: 4 }}>
    {[away && timedText(away, now), summary, next && `Next: ${next}`].map(
      (text, index) =>
        text !== null && (
          <Note key={index} theme={theme} tone="plain">
            {text}
          </Note>
        ),
    )}
    <Note theme={theme}>
      {`${writer === null ? 'Local recap' : `Recap by ${writer}`} · ${ageText(at, now)}`}
    </Note>
  </View>
)
