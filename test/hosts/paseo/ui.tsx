// Stand-ins for Paseo's own components, on React Native Web.
import { createContext, useContext } from 'react'
import { Pressable, ScrollView as Scroller, Switch, Text, View } from 'react-native-web'

export { TextInput } from 'react-native-web'

export const InSheet = createContext(false)

/** In Paseo, a scroller inside a phone's sheet collapses the sheet to its title. */
export function ScrollView(props) {
  if (useContext(InSheet)) throw new Error('A scroller would collapse the sheet')
  return <Scroller {...props} />
}

export const Colors = createContext({})

export function Label({ color = 'foreground', size = 14, children }) {
  return <Text style={{ color: useContext(Colors)[color], fontSize: size }}>{children}</Text>
}

export function Box({ style, ...props }) {
  const { border: borderColor, surface1: backgroundColor } = useContext(Colors)
  const Tag = props.onPress ? Pressable : View
  const frame = { borderColor, backgroundColor, borderWidth: 1, borderRadius: 12, padding: 12 }
  return (
    <Tag
      role={props.onPress && 'button'}
      dataSet={{ host: '' }}
      {...props}
      style={{ ...frame, ...style }}
    />
  )
}

export const Icon = ({ name, size, color }) => (
  <Text style={{ color, fontSize: size }}>{name === 'SquareCheck' ? '☑' : '☐'}</Text>
)

export const SidebarRow = ({ label, onPress }) => (
  <Pressable role="button" dataSet={{ host: '' }} onPress={onPress}>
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

export const SettingsAction = ({ actionLabel, onPress, ...row }) => (
  <SettingsRow {...row}>
    <Box onPress={onPress}>
      <Label>{actionLabel}</Label>
    </Box>
  </SettingsRow>
)
