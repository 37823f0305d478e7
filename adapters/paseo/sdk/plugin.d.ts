// The parts of Paseo's modules that we use. Paseo supplies the modules when it loads the plugin.

declare module '@getpaseo/plugin' {
  import type { ZodType } from 'zod'

  export interface Rpc<Input, Output> {
    readonly name: string
    readonly input: ZodType<Input>
    readonly output: ZodType<Output>
  }
  export interface Subscription<Input, Event> {
    readonly name: string
    readonly input: ZodType<Input>
    readonly event: ZodType<Event>
  }
  export interface Settings<Values> {
    readonly id: string
    readonly scope: 'host'
    readonly version: number
    readonly schema: ZodType<Values>
  }

  export function defineRpc<Input, Output>(rpc: Rpc<Input, Output>): Rpc<Input, Output>
  export function defineSubscription<Input, Event>(
    subscription: Subscription<Input, Event>,
  ): Subscription<Input, Event>
  export function defineSettings<Values>(settings: Settings<Values>): Settings<Values>
}

declare module '@getpaseo/plugin/client' {
  import type { Settings } from '@getpaseo/plugin'

  export type SettingsState<Values> = (
    | { readonly status: 'loading' }
    | { readonly status: 'error' | 'invalid'; readonly error: string }
    | { readonly status: 'ready'; readonly values: Values; readonly revision: string }
  ) & {
    readonly saving: boolean
    readonly saveError: string | null
    readonly save: (values: Values, revision: string) => Promise<boolean>
    readonly reset: () => Promise<boolean>
    readonly reload: () => Promise<void>
  }

  export function useSettings<Values>(settings: Settings<Values>): SettingsState<Values>
}

declare module '@getpaseo/plugin/client/ui' {
  import type { FC, ReactNode } from 'react'
  import type { Style } from 'react-native'

  interface Row {
    label: string
    hint?: string | undefined
    error?: string | null
    disabled?: boolean
  }

  export const ScrollView: FC<{ style?: Style; contentContainerStyle?: Style; children: ReactNode }>
  export const TextInput: FC<{
    value: string
    onChangeText: (text: string) => void
    accessibilityLabel: string
    multiline: boolean
    placeholder: string
    placeholderTextColor: string
    style: Style
  }>
  export const Icon: FC<{ name: string; size: number; color: string }>
  export const SidebarRow: FC<{ icon: string; label: string; active: boolean; onPress: () => void }>
  export const SettingsSection: FC<{ title: string; children: ReactNode }>
  export const SettingsCard: FC<{ children: ReactNode }>
  export const SettingsRow: FC<Row>
  export const SettingsSwitch: FC<Row & { value: boolean; onValueChange: (value: boolean) => void }>
  export const SettingsAction: FC<Row & { actionLabel: string; onPress: () => void }>
}
