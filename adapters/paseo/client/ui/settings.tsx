import type { Settings } from '@getpaseo/plugin'
import { useSettings } from '@getpaseo/plugin/client'
import {
  SettingsAction,
  SettingsCard,
  SettingsInput,
  SettingsRow,
  SettingsSection,
  SettingsSelect,
  SettingsSwitch,
} from '@getpaseo/plugin/client/ui'
import { useState, type ReactNode } from 'react'
import { View } from 'react-native'
import type { Theme } from '../api.ts'
import { Button, Failure, Note, ROW, TextArea } from './controls.tsx'

type Value = boolean | number | string

/** One setting. Without options, its control follows from the type of its value. */
interface Field<Key> {
  readonly key: Key
  readonly label: string
  readonly hint: string
  readonly options?: readonly { readonly label: string; readonly value: string }[]
}

/** A titled group of settings. */
export interface Section<Key> {
  readonly title: string
  readonly fields: readonly Field<Key>[]
}

interface Props<Key extends string, Values> {
  readonly theme: Theme
  readonly settings: Settings<Values>
  readonly sections: readonly Section<Key>[]
  /** Shows what the values would do, before they are saved. */
  readonly preview?: (values: Values) => ReactNode
}

/** `Number('')` is 0, and an empty field must be refused. */
const numberIn = (text: string): number => (text.trim() === '' ? NaN : Number(text))

/** Edits lie over the saved values, so a change from another app loses neither side. */
export function SettingsForm<Key extends string, Values extends Record<Key, Value>>({
  theme,
  settings,
  sections,
  preview,
}: Props<Key, Values>): ReactNode {
  const saved = useSettings(settings)
  const [edits, setEdits] = useState<Readonly<Record<string, Value>>>({})

  if (saved.status === 'loading') return <Note theme={theme}>Loading…</Note>
  if (saved.status === 'error')
    return <Failure theme={theme} error={saved.error} onRetry={() => void saved.reload()} />
  if (saved.status !== 'ready')
    return (
      <SettingsCard>
        <SettingsAction
          label="The saved settings cannot be read"
          error={saved.error}
          actionLabel="Reset"
          onPress={() => void saved.reset()}
        />
      </SettingsCard>
    )

  const draft = settings.schema.safeParse({ ...saved.values, ...edits })
  const faulty = draft.error?.issues.map(({ path }) => path[0]) ?? []
  const validEdits = Object.fromEntries(
    Object.entries(edits).filter(([key]) => !faulty.includes(key)),
  )
  const isEdited = Object.keys(edits).length > 0
  const save = async (): Promise<void> => {
    if (!draft.success) return
    if (await saved.save(draft.data, saved.revision))
      setEdits((later) => (later === edits ? {} : later))
    else await saved.reload()
  }

  const control = ({ key, label, hint, options }: Field<Key>): ReactNode => {
    const value: Value = edits[key] ?? saved.values[key]
    const error = draft.error?.issues.find(({ path }) => path[0] === key)?.message ?? null
    const edit = (next: Value): void => setEdits((earlier) => ({ ...earlier, [key]: next }))
    if (typeof value === 'boolean')
      return <SettingsSwitch key={key} {...{ label, hint, value }} onValueChange={edit} />
    if (typeof value === 'string' && options) {
      // What was saved stays in view, even when it is no longer on offer.
      const stale = options.some((each) => each.value === value) ? [] : [{ label: value, value }]
      const select = { label, hint, value, options: [...options, ...stale] }
      return <SettingsSelect key={key} {...select} onValueChange={edit} />
    }
    // Paseo's own input has one line, too few for a prompt.
    if (typeof value === 'string')
      return (
        <View key={key}>
          <SettingsRow {...{ label, hint, error }} />
          <View style={{ paddingHorizontal: 16, paddingBottom: 16 }}>
            <TextArea {...{ theme, label, value }} height={84} onChange={edit} />
          </View>
        </View>
      )
    return (
      <SettingsInput
        // The input keeps its own text, so a newly saved value needs a new one.
        key={`${key} ${String(saved.values[key])}`}
        {...{ label, hint, error }}
        initialValue={String(value)}
        onChangeText={(text) => edit(numberIn(text))}
      />
    )
  }

  return (
    <View style={{ gap: 16 }}>
      {sections.map(({ title, fields }) => (
        <SettingsSection key={title} title={title}>
          <SettingsCard>{fields.map(control)}</SettingsCard>
        </SettingsSection>
      ))}
      {preview?.({ ...saved.values, ...validEdits })}
      <View style={ROW}>
        <Button
          theme={theme}
          primary
          label={saved.saving ? 'Saving…' : 'Save'}
          disabled={!isEdited || !draft.success || saved.saving}
          onPress={() => void save()}
        />
        {isEdited && <Note theme={theme}>Not saved yet</Note>}
        {saved.saveError !== null && (
          <Note theme={theme} tone="danger">
            {saved.saveError}
          </Note>
        )}
      </View>
    </View>
  )
}
