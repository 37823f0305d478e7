import type { FC } from 'react'
import type { ResumePreferences } from '../../../../ports/host.ts'
import { resumeSettings } from '../../shared/resume.ts'
import type { HostProps } from '../api.ts'
import { SettingsForm, type Section } from '../ui/settings.tsx'

const SECTIONS: readonly Section<keyof ResumePreferences>[] = [
  {
    title: 'Resuming',
    fields: [
      {
        key: 'automatic',
        label: 'Resume automatically',
        hint: 'After a limit or a provider error, without asking. This spends your allowance.',
      },
      {
        key: 'graceMinutes',
        label: 'Grace (minutes)',
        hint: 'How long to wait after a limit renews.',
      },
      {
        key: 'maxWaitDays',
        label: 'Longest wait (days)',
        hint: 'A renewal further off is not waited for automatically.',
      },
    ],
  },
  {
    title: 'Prompts',
    fields: [
      { key: 'resuming', label: 'After a usage limit', hint: 'Sent to the agent as a message.' },
      { key: 'retrying', label: 'After a provider error', hint: 'Also after a top-up.' },
      {
        key: 'continuing',
        label: 'After an unfinished turn',
        hint: 'One that was cut off or got no reply.',
      },
    ],
  },
]

export const ResumeSettings: FC<HostProps> = ({ theme }) => (
  <SettingsForm theme={theme} settings={resumeSettings} sections={SECTIONS} />
)
