// What we call in the app.
import type { Rpc, Subscription } from '@getpaseo/plugin'
import type { FC } from 'react'
import type { ZodType } from 'zod'

type Color =
  | 'foreground'
  | 'foregroundMuted'
  | 'surface0'
  | 'surface1'
  | 'surface2'
  | 'border'
  | 'accent'
  | 'accentForeground'
  | 'statusWarning'
  | 'statusDanger'

export interface Theme {
  readonly colors: Readonly<Record<Color, string>>
}

/** What Paseo passes to every component. */
export interface HostProps {
  readonly theme: Theme
  readonly layout: { readonly compact: boolean }
}

export interface SidebarProps {
  readonly currentScreen: { readonly screenId: string } | null
  readonly openScreen: (input: { screenId: string }) => void
}

export interface ScreenProps extends HostProps {
  readonly navigation?: { readonly openAgent: (input: { agentId: string }) => void }
}

export type Behavior =
  | { readonly kind: 'action'; readonly onPress: () => Promise<unknown> }
  | { readonly kind: 'menu'; readonly items: readonly MenuItem[] }
  | { readonly kind: 'popover'; readonly Content: FC<HostProps> }

export interface MenuItem {
  readonly kind: 'item'
  readonly id: string
  readonly title: string
  readonly icon: string
  readonly behavior: Behavior
}

export interface PillButton {
  readonly title: string
  readonly label: string
  readonly icon: string
  readonly behavior: Behavior
}

export interface Pill {
  update(patch: Partial<PillButton>): void
  remove(): void
}

export type Remove = () => void

export interface Client {
  rpc<Input, Output>(rpc: Rpc<Input, Output>, input: Input): Promise<Output>
  subscribe<Input, Event>(
    subscription: Subscription<Input, Event>,
    input: Input,
    onEvent: (event: Event) => void,
    options: { onClosed: () => void },
  ): Remove & { readonly ready: Promise<void> }
  composers(selector: { agentId: string }): readonly { focus(): Promise<void> }[]
  addComposerPill(pill: {
    id: string
    workspaceId: string
    agentId: string
    button: PillButton
  }): Pill
  addTimelineRenderer<Data>(renderer: {
    kind: string
    version: number
    schema: ZodType<Data>
    Component: FC<HostProps & { item: { data: Data }; timestamp: Date }>
  }): Remove
  addSlashCommand(command: {
    name: string
    description: string
    argumentHint: string
    context: 'agent'
    onSubmit: (context: { agent: { id: string } }) => Promise<void>
  }): Remove
  addScreen(screen: { id: string; title: string; Component: FC<ScreenProps> }): Remove
  addSidebarHeaderItem(item: { id: string; title: string; Component: FC<SidebarProps> }): Remove
  addSettingsScreen(screen: {
    id: string
    title: string
    icon: string
    Component: FC<HostProps>
  }): Remove
}
