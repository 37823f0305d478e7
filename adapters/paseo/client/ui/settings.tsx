import type { Settings } from '@getpaseo/plugin'
import { useSettings } from '@getpaseo/plugin/client'
import {
  SettingsAction,
  SettingsCard,
  SettingsRow,
  SettingsSection,
  SettingsSwitch,
} from '@getpaseo/plugin/client/ui'
import { useState, type FC, type ReactNode } from 'react'
import { View } from 'react-native'
import { messageOf } from '../../shared/errors.ts'
import { Button, Choices, Failure, Note, Problem, TextField } from './controls.tsx'

type Value = boolean | number | string

/** One setting. Without options, its control follows from the type of its value. */
interface Field<Key> {
  readonly key: Key
  readonly label: string
  readonly hint: string
  readonly options?: readonly { readonly id: string; readonly label: string }[]
  /** The height of a text that takes several lines. */
  readonly height?: number
  readonly placeholder?: string
  /** Says what is wrong with a text that the schema lets through. */
  readonly check?: (typed: string) => Promise<string | null>
}

/** A titled group of settings. */
export interface Section<Key> {
  readonly title: string
  readonly fields: readonly Field<Key>[]
}

interface ControlProps {
  readonly field: Field<string>
  readonly saved: Value
  /** Resolves to what went wrong, if anything did. */
  readonly save: (value: Value) => Promise<string | null>
}

/** `Number('')` is 0, and an empty field must be refused. */
const numberIn = (text: string): number => (text.trim() === '' ? NaN : Number(text))

/** A switch or a choice applies at once. Text has its own Save beside it, as half a value may be valid. */
const Control: FC<ControlProps> = ({ field, saved, save }) => {
  const { label, hint, options, height, placeholder, check } = field
  const [typed, setTyped] = useState<string | null>(null)
  const [error, setError] = useState<string | null>(null)
  const apply = (value: Value): void => void save(value).then(setError)
  const submit = async (text: string): Promise<void> => {
    const problem =
      (await check?.(text).catch(messageOf)) ??
      (await save(typeof saved === 'number' ? numberIn(text) : text))
    setError(problem)
    if (problem === null) setTyped((later) => (later === text ? null : later))
  }

  if (typeof saved === 'boolean')
    return <SettingsSwitch {...{ label, hint, error }} value={saved} onValueChange={apply} />

  const value = typed ?? String(saved)
  // What was saved stays in view, even when it is no longer on offer.
  const stale = options?.some(({ id }) => id === value) ? [] : [{ id: value, label: value }]
  return (
    <View>
      <SettingsRow {...{ label, hint, error }} />
      <View style={{ flexDirection: 'row', gap: 8, paddingHorizontal: 16, paddingBottom: 16 }}>
        <View style={{ flex: 1 }}>
          {options ? (
            <Choices {...{ label, value }} options={[...options, ...stale]} onChange={apply} />
          ) : (
            <TextField {...{ label, value, height, placeholder }} onChange={setTyped} />
          )}
        </View>
        {value !== String(saved) && (
          <Button primary label="Save" subject={label} onPress={() => void submit(value)} />
        )}
      </View>
    </View>
  )
}

interface Props<Key extends string, Values> {
  readonly settings: Settings<Values>
  readonly sections: readonly Section<Key>[]
  /** Shows what the values do. */
  readonly preview?: (values: Values) => ReactNode
}

const NOT_SAVED = 'Not saved, as the settings may have changed elsewhere. Try again.'

export function SettingsForm<Key extends string, Values extends Record<Key, Value>>({
  settings,
  sections,
  preview,
}: Props<Key, Values>): ReactNode {
  const saved = useSettings(settings)

  if (saved.status === 'loading') return <Note>Loading…</Note>
  if (saved.status === 'error')
    return <Failure error={saved.error} onRetry={() => void saved.reload()} />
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

  const saverOf = (key: Key) => async (value: Value) => {
    const next = settings.schema.safeParse({ ...saved.values, [key]: value })
    if (!next.success) return next.error.issues.map(({ message }) => message).join(' ')
    if (await saved.save(next.data, saved.revision)) return null
    await saved.reload()
    return NOT_SAVED
  }

  return (
    <View style={{ gap: 16 }}>
      {sections.map(({ title, fields }) => (
        <SettingsSection key={title} title={title}>
          <SettingsCard>
            {fields.map((field) => (
              <Control
                key={field.key}
                field={field}
                saved={saved.values[field.key]}
                save={saverOf(field.key)}
              />
            ))}
          </SettingsCard>
        </SettingsSection>
      ))}
      {preview?.(saved.values)}
      <Problem text={saved.saveError} />
    </View>
  )
}
