import { Icon, TextInput } from '@getpaseo/plugin/client/ui'
import { useContext, useState, type FC, type ReactNode } from 'react'
import { Pressable, Text, View } from 'react-native'
import { Steadiness, useColors } from './hooks.tsx'

const TONES = {
  plain: 'foreground',
  muted: 'foregroundMuted',
  warning: 'statusWarning',
  danger: 'statusDanger',
} as const

export const ROW = { flexDirection: 'row', flexWrap: 'wrap', alignItems: 'center', gap: 8 }

type Tone = keyof typeof TONES

export const Note: FC<{ tone?: Tone; children: ReactNode }> = ({ tone = 'muted', children }) => (
  <Text
    role={tone === 'danger' ? 'alert' : undefined}
    style={{ color: useColors()[TONES[tone]], fontSize: 13, lineHeight: 18, flexShrink: 1 }}
  >
    {children}
  </Text>
)

/** What is wrong, if anything is. */
export const Problem: FC<{ tone?: Tone; text: string | null }> = ({ tone = 'danger', text }) =>
  text !== null && <Note tone={tone}>{text}</Note>

/** The least that a thumb can hit. */
const TARGET = 44

const PRESSABLE = {
  minHeight: TARGET,
  minWidth: TARGET,
  maxWidth: '100%',
  paddingHorizontal: 12,
  justifyContent: 'center',
  borderRadius: 8,
  borderWidth: 1,
}

interface ButtonProps {
  readonly label: string
  /** What it acts on, for a screen reader. */
  readonly subject?: string
  readonly primary?: boolean
  readonly disabled?: boolean
  readonly onPress: () => void
}

export const Button: FC<ButtonProps> = ({ label, subject, primary, disabled = false, onPress }) => {
  const colors = useColors()
  const { isSteady, unsettle } = useContext(Steadiness)
  const press = (): void => {
    unsettle()
    onPress()
  }
  return (
    <Pressable
      role="button"
      aria-label={subject ? `${label}: ${subject}` : label}
      disabled={disabled || !isSteady}
      onPress={press}
      style={{
        ...PRESSABLE,
        borderColor: primary ? colors.accent : colors.border,
        backgroundColor: primary ? colors.accent : colors.surface2,
        opacity: disabled ? 0.5 : 1,
      }}
    >
      <Text
        style={{
          color: primary ? colors.accentForeground : colors.foreground,
          fontSize: 13,
          fontWeight: '500',
          textAlign: 'center',
        }}
      >
        {label}
      </Text>
    </Pressable>
  )
}

interface ChoicesProps {
  readonly label: string
  readonly options: readonly { readonly id: string; readonly label: string }[]
  readonly value: string | null
  readonly onChange: (id: string) => void
}

/** A longer list shows this many, and whichever is chosen, until it is opened. */
const FEW = 4

/** One of some options. It has no scroller of its own, as that would collapse a phone's sheet. */
export const Choices: FC<ChoicesProps> = ({ label, options, value, onChange }) => {
  const colors = useColors()
  const [isOpen, setOpen] = useState(false)
  const isWhole = isOpen || options.length <= 2 * FEW
  const shown = options.filter(({ id }, index) => isWhole || index < FEW || id === value)
  return (
    <View role="radiogroup" aria-label={label} style={ROW}>
      {shown.map(({ id, label }) => (
        <Pressable
          key={id}
          role="radio"
          aria-label={label}
          aria-checked={id === value}
          onPress={() => id !== value && onChange(id)}
          style={{
            ...PRESSABLE,
            borderColor: colors[id === value ? 'accent' : 'border'],
            backgroundColor: colors[id === value ? 'surface2' : 'surface0'],
          }}
        >
          <Note tone={id === value ? 'plain' : 'muted'}>{label}</Note>
        </Pressable>
      ))}
      {!isWhole && (
        <Button label={`All ${options.length}`} subject={label} onPress={() => setOpen(true)} />
      )}
    </View>
  )
}

interface TextFieldProps {
  readonly label: string
  readonly value: string
  /** Given one, it takes several lines. */
  readonly height?: number | undefined
  readonly placeholder?: string | undefined
  readonly onChange: (text: string) => void
}

export const TextField: FC<TextFieldProps> = ({ label, value, height, placeholder, onChange }) => {
  const colors = useColors()
  return (
    <TextInput
      accessibilityLabel={label}
      multiline={height !== undefined}
      value={value}
      placeholder={placeholder ?? ''}
      placeholderTextColor={colors.foregroundMuted}
      onChangeText={onChange}
      style={{
        height: height ?? TARGET,
        padding: 10,
        borderRadius: 8,
        borderWidth: 1,
        fontSize: 13,
        textAlignVertical: 'top',
        color: colors.foreground,
        borderColor: colors.border,
        backgroundColor: colors.surface0,
      }}
    />
  )
}

interface CheckboxProps {
  readonly label: string
  readonly checked: boolean
  readonly onChange: (checked: boolean) => void
}

/** Asks the user to accept a risk. */
export const Consent: FC<CheckboxProps> = ({ label, checked, onChange }) => (
  <Pressable
    role="checkbox"
    aria-label={label}
    aria-checked={checked}
    onPress={() => onChange(!checked)}
    style={{ ...ROW, flexWrap: 'nowrap', minHeight: TARGET }}
  >
    <Icon name={checked ? 'SquareCheck' : 'Square'} size={18} color={useColors().statusWarning} />
    <Note tone="warning">{label}</Note>
  </Pressable>
)

/** Something that could not be loaded. */
export const Failure: FC<{ error: string; onRetry: () => void }> = ({ error, onRetry }) => (
  <View style={ROW}>
    <Problem text={error} />
    <Button label="Try again" onPress={onRetry} />
  </View>
)
