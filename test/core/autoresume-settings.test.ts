import { expect, test } from 'vitest'
import { checkedMachineSettings, layeredSettings, readAutoresume } from '../../core/index.ts'

const read = (autoresume) => readAutoresume({ autoresume })
const { settings: defaults } = readAutoresume({})

test('with no settings, automatic mode is on and a hold lasts six hours', () => {
  expect(read({})).toEqual({ settings: defaults, problems: [] })
  expect(defaults).toMatchObject({ enabled: true, automatic: true, maxHold: 21_600_000 })
})

test('reads keys and values as people type them', () => {
  const typed = {
    Enabled: false,
    backoff: ['30s', ' 1H 30 min '],
    max_wait: '2 days',
    'max resumes': '5',
    templates: { waitingBackoff: '', Resuming: 'go' },
  }
  expect(read(typed)).toMatchObject({
    problems: [],
    settings: {
      enabled: false,
      backoff: [30_000, 5_400_000],
      maxWait: 172_800_000,
      maxResumes: 5,
      templates: { ...defaults.templates, waiting_backoff: '', resuming: 'go' },
    },
  })
})

test.for([
  [{ maxWait: 7 }, 'autoresume.maxWait must be a duration with its unit'],
  [{ maxWait: '-5m' }, 'autoresume.maxWait must be a duration'],
  [{ maxHold: '1000d' }, 'autoresume.maxHold must be a duration'],
  [{ backoff: '5m' }, 'autoresume.backoff must be a list of at most 100'],
  [{ backoff: ['5m', '0s'] }, 'autoresume.backoff must be a list, each item a duration'],
  [{ maxResumes: 1.5 }, 'autoresume.maxResumes must be a whole number from 1 to 1000'],
  [{ maxResumes: 0 }, 'autoresume.maxResumes must be a whole number from 1 to 1000'],
  [{ maxWait: 0 }, 'autoresume.maxWait must be a duration'],
  [{ 'maxWiat\u001b': '1h' }, 'autoresume.maxWiat is not a setting'],
  [{ maxResume: 3 }, 'autoresume.maxResume is not a setting'],
])('%j is reported by key, and may have meant less, so nothing is sent', ([typed, problem]) => {
  expect(read(typed)).toEqual({
    settings: { ...defaults, enabled: false },
    problems: [expect.stringContaining(problem), expect.stringContaining('is off until')],
  })
})

test.for(['turnkeeper', 'Turnkeeper.enabled', 'pi-autoresume', 'autoresum'])(
  'settings under %s are reported, and nothing is sent',
  (key) => {
    const { settings, problems } = readAutoresume({ [key]: { enabled: false } })
    expect(settings.enabled).toBe(false)
    expect(problems[0]).toBe(`${key} is not a setting; ours are autoresume and recap`)
  },
)

test.for([
  [{ templates: [] }, 'autoresume.templates must be an object'],
  [{ templates: { resuming: ' ' } }, 'autoresume.templates.resuming must be text, not blank'],
  [{ templates: { waiting: null } }, 'autoresume.templates.waiting must be text'],
  [{ comment: 'for nights' }, 'autoresume.comment is not a setting'],
])('%j is reported by key and changes nothing', ([typed, problem]) => {
  expect(read(typed)).toEqual({
    settings: defaults,
    problems: [expect.stringContaining(problem)],
  })
})

test('a bad key leaves the good ones in force', () => {
  expect(read({ fallback: 'soon', maxResumes: 3 }).settings).toEqual({
    ...defaults,
    maxResumes: 3,
  })
})

test.for([
  ...['false', 'true', 'no', 0, 1, null, {}].map((enabled) => [{ enabled }]),
  ...[{ enable: false }, { enabeld: 'false' }, { disabled: true }, { on: false }].map((typed) => [
    typed,
  ]),
  [{ enabled: true, enable: false }],
  ...[false, 'off', null, []].map((typed) => [typed]),
])('%j never counts as on', ([typed]) => {
  const { settings, problems } = read(typed)
  expect(settings.enabled).toBe(false)
  expect(problems.at(-1)).toMatch(/is off until/)
})

test.for([
  { autoresume: { enabled: false }, autoResume: { maxWait: '1d' } },
  { 'autoresume.enabled': false, 'Auto-Resume.maxWait': '1d' },
])('%j is read as one object', (file) => {
  expect(readAutoresume(file)).toEqual({
    settings: { ...defaults, enabled: false, maxWait: 86_400_000 },
    problems: [],
  })
})

test('a notice loses its control characters, and a prompt keeps its lines', () => {
  const { settings } = read({ templates: { waiting: 'a\u001b\u202eb\n', resuming: 'a\nb' } })
  expect(settings.templates).toMatchObject({ waiting: 'a b', resuming: 'a\nb' })
})

test('a host’s settings lie over the machine’s, key by key', () => {
  const machine = {
    autoresume: { max_wait: '1d', maxResumes: 3, templates: { resuming: 'a', retrying: 'b' } },
  }
  const host = { autoResume: { maxWait: '2d', templates: { retrying: 'c' } } }
  expect(readAutoresume(layeredSettings(machine, host))).toMatchObject({
    problems: [],
    settings: { maxWait: 172_800_000, maxResumes: 3, templates: { resuming: 'a', retrying: 'c' } },
  })
})

test.for([{ unreadable: true }, { autoresume: false }])(
  'no host turns on what %j may have turned off',
  (machine) => {
    const { settings } = readAutoresume(layeredSettings(machine, { autoresume: { enabled: true } }))
    expect(settings.enabled).toBe(false)
  },
)

test.for([
  [{ reserve: 20 }, 2, false],
  [{ 'Quiet hours': '11pm-7am' }, 2, false],
  [{ enabled: false }, 2, false],
  [{ notifications: {} }, 1, true],
  [{ $schema: '', '//': 'a note', Notify: {}, 'recap.model': 'local' }, 0, true],
])('%j at the top of the machine’s file has %i problems', ([file, count, enabled]) => {
  const { settings, problems } = checkedMachineSettings(file)
  expect(problems).toHaveLength(count)
  expect(readAutoresume(layeredSettings(settings, {})).settings.enabled).toBe(enabled)
})
