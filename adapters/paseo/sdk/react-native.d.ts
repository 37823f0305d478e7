// The parts of React Native that we use. Its own types come only with the whole framework.

declare module 'react-native' {
  import type { FC, ReactNode } from 'react'

  export type Style = Readonly<Record<string, string | number>>

  interface Element {
    style?: Style
    role?: 'alert' | 'button' | 'checkbox' | 'heading' | 'radio' | 'radiogroup' | undefined
    'aria-label'?: string
    children?: ReactNode
  }

  export const View: FC<Element>
  export const Text: FC<Element & { numberOfLines?: number }>
  export const Pressable: FC<
    Element & { onPress: () => void; disabled?: boolean; 'aria-checked'?: boolean }
  >
}
