import { SettingsCard, SettingsRow, SettingsSection } from '@getpaseo/plugin/client/ui'
import type { FC } from 'react'
import type { RecapSettings } from '../../../../core/public.ts'
import { recapModelName, recapRoutes } from '../../../../ports/host.ts'
import { listModels, overMachine, recapSettings, type Catalogue } from '../../shared/recap.ts'
import type { Client } from '../api.ts'
import { Failure, Note } from '../ui/controls.tsx'
import { useLoaded } from '../ui/hooks.tsx'
import { SettingsForm, type Section } from '../ui/settings.tsx'

const TIMING: Section<keyof RecapSettings> = {
  title: 'When',
  fields: [
    {
      key: 'automatic',
      label: 'Generate recaps automatically',
      hint: 'Each spends a little of your allowance. The pill and /paseo-recap work either way.',
    },
    { key: 'everyTurns', label: 'Every N turns', hint: 'Finished turns from one to the next.' },
    {
      key: 'quietSeconds',
      label: 'Wait after a turn (seconds)',
      hint: 'If you reply sooner, that turn gets none.',
    },
    { key: 'startAfter', label: 'Start after', hint: 'Your messages before the first recap.' },
    {
      key: 'maxPerDay',
      label: 'Most in a day',
      hint: 'Automatic recaps by a model, on this whole machine. Any more are local.',
    },
    { key: 'subagents', label: 'Recap subagents', hint: 'Agents that another agent started.' },
    {
      key: 'waitForSubagents',
      label: 'Wait for subagents',
      hint: 'Holds a parent’s recap while they run, for ten minutes at most.',
    },
  ],
}

const CHOICES = [
  { label: 'Same as agent', id: 'same-as-agent' },
  { label: 'Metadata model', id: 'metadata' },
  { label: 'None (local recaps)', id: 'local' },
]

const writing = (names: readonly string[]): Section<keyof RecapSettings> => ({
  title: 'Writing',
  fields: [
    {
      key: 'exchanges',
      label: 'Recent exchanges to read',
      hint: 'Your messages and their replies. Tool output is never read.',
    },
    {
      key: 'model',
      label: 'Recap model',
      hint: 'A model that you name here gets the text of every agent.',
      options: [...CHOICES, ...names.map((name) => ({ label: name, id: name }))],
    },
    {
      key: 'fallback',
      label: 'Fall back to other providers',
      hint: 'With Same as agent, lets the text go to providers that you did not name.',
    },
  ],
})

interface RoutesProps {
  readonly page: RecapSettings
  readonly catalogue: Catalogue & { readonly machine: RecapSettings }
}

const Routes: FC<RoutesProps> = ({ page, catalogue }) => {
  const values = overMachine(page, catalogue.machine)
  const inherited = [TIMING, writing([])]
    .flatMap(({ fields }) => fields)
    .filter(({ key }) => values[key] !== page[key])
    .map(({ key, label }) => `${label}: ${values[key]}`)
  return (
    <SettingsCard>
      {inherited.length > 0 && (
        <SettingsRow label="Set by turnkeeper’s settings.json" hint={inherited.join(' · ')} />
      )}
      {recapRoutes(values, catalogue).map(({ agents, models }, index) => {
        const label = agents ? `Agents on ${agents}` : index > 0 ? 'Other agents' : 'Every agent'
        return (
          <SettingsRow key={label} label={label} hint={[...models, 'local recap'].join(' → ')} />
        )
      })}
    </SettingsCard>
  )
}

export const RecapSettingsPage: FC<{ client: Client }> = ({ client }) => {
  const { value: catalogue, error, retry } = useLoaded(() => client.rpc(listModels, {}))
  const sections = [TIMING, writing(catalogue?.nameable.map(recapModelName) ?? [])]
  const preview = (page: RecapSettings) => (
    <SettingsSection title="Who receives the text, in order">
      {catalogue && <Routes {...{ page, catalogue }} />}
      {error !== null && <Failure error={error} onRetry={retry} />}
      {!catalogue && error === null && <Note>Looking for models…</Note>}
    </SettingsSection>
  )
  return <SettingsForm {...{ sections, preview }} settings={recapSettings} />
}
