export const THEMES = {
  light: {
    colors: {
      ...{ foreground: '#1a1a1e', foregroundMuted: '#66666f', border: '#dedee3' },
      ...{ surface0: '#ffffff', surface1: '#fafafa', surface2: '#f1f1f3' },
      ...{ accent: '#20744a', accentForeground: '#ffffff' },
      ...{ statusWarning: '#a15c07', statusDanger: '#b91c1c' },
    },
  },
  dark: {
    colors: {
      ...{ foreground: '#fafafa', foregroundMuted: '#a1a5a4', border: '#343938' },
      ...{ surface0: '#181b1a', surface1: '#1e2120', surface2: '#292c2b' },
      ...{ accent: '#2b8a5b', accentForeground: '#ffffff' },
      ...{ statusWarning: '#f0b34c', statusDanger: '#f48771' },
    },
  },
}
