// Stand-ins for Paseo's own components, on React Native Web.
import { createContext, useContext } from 'react'
import { Pressable, Switch, Text, TextInput, View } from 'react-native-web'

export { ScrollView, TextInput } from 'react-native-web'

export const Colors = createContext({})

export function Label({ color = 'foreground', size = 14, children }) {
  return <Text style={{ color: useContext(Colors)[color], fontSize: size }}>{children}</Text>
}

export function Box({ style, ...props }) {
  const { border: borderColor, surface1: backgroundColor } = useContext(Colors)
  const Tag = props.onPress ? Pressable : View
  const frame = { borderColor, backgroundColor, borderWidth: 1, borderRadius: 12, padding: 12 }
  return <Tag role={props.onPress && 'button'} {...props} style={{ ...frame, ...style }} />
}

export const Icon = ({ name, size, color }) => (
  <Text style={{ color, fontSize: size }}>{name === 'SquareCheck' ? '☑' : '☐'}</Text>
)

export const SidebarRow = ({ label, onPress }) => (
  <Pressable role="button" onPress={onPress}>
    <Label color="foregroundMuted">{label}</Label>
  </Pressable>
)

export const SettingsSection = ({ title, children }) => (
  <View style={{ gap: 8 }}>
    <Label color="foregroundMuted">{title}</Label>
    {children}
  </View>
)

export const SettingsCard = ({ children }) => <Box style={{ padding: 0 }}>{children}</Box>

export const SettingsRow = ({ label, hint, error, children }) => (
  <View
    style={{ flexDirection: 'row', flexWrap: 'wrap', alignItems: 'center', gap: 8, padding: 16 }}
  >
    <View style={{ flex: 1, minWidth: 200, gap: 2 }}>
      <Label>{label}</Label>
      <Label color={error ? 'statusDanger' : 'foregroundMuted'} size={12}>
        {error ?? hint}
      </Label>
    </View>
    {children}
  </View>
)

export const SettingsSwitch = ({ value, onValueChange, ...row }) => (
  <SettingsRow {...row}>
    <Switch aria-label={row.label} value={value} onValueChange={onValueChange} />
  </SettingsRow>
)

export function SettingsInput({ initialValue, onChangeText, ...row }) {
  const { foreground: color, surface2: backgroundColor } = useContext(Colors)
  const style = { color, backgroundColor, width: 72, padding: 8, borderRadius: 8 }
  return (
    <SettingsRow {...row}>
      <TextInput aria-label={row.label} defaultValue={initialValue} {...{ onChangeText, style }} />
    </SettingsRow>
  )
}

export function SettingsSelect({ value, options, onValueChange, ...row }) {
  const { foreground: color, surface2: backgroundColor } = useContext(Colors)
  const style = { color, backgroundColor, maxWidth: 200, padding: 8, borderRadius: 8, border: 0 }
  const onChange = ({ target }) => onValueChange(target.value)
  return (
    <SettingsRow {...row}>
      <select aria-label={row.label} {...{ value, onChange, style }}>
        {options.map(({ label, value }) => (
          <option key={value} {...{ label, value }} />
        ))}
      </select>
    </SettingsRow>
  )
}

export const SettingsAction = ({ actionLabel, onPress, ...row }) => (
  <SettingsRow {...row}>
    <Box onPress={onPress}>
      <Label>{actionLabel}</Label>
    </Box>
  </SettingsRow>
)
