import type { FC } from 'react'
import {
  GUARD_LABELS,
  type GuardPreferences,
  type ResumePreferences,
} from '../../../../ports/host.ts'
import { checkGuard, resumeSettings } from '../../shared/resume.ts'
import type { Client } from '../api.ts'
import { SettingsForm, type Section } from '../ui/settings.tsx'

const RESUMING: Section<keyof ResumePreferences | 'push'> = {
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
    {
      key: 'push',
      label: 'Send a push',
      hint: 'When a limit renews and nothing is set to resume, resuming fails, or resumed work needs you. Needs Paseo 0.18.',
    },
  ],
}

const guards = (client: Client): Section<keyof GuardPreferences> => {
  const typed = (key: Exclude<keyof GuardPreferences, 'paidOverage'>, hint: string) => ({
    key,
    hint,
    label: GUARD_LABELS[key],
    placeholder: 'As on this machine',
    check: async (text: string) => (await client.rpc(checkGuard, { key, typed: text })).problem,
  })
  return {
    title: 'Spending while you are away',
    fields: [
      typed(
        'maxUnattended',
        'No new wait begins this long after your last message, such as 8h. By default 24h.',
      ),
      typed(
        'reserve',
        'The part of each allowance that resumes leave for you, such as 20%. By default 0.',
      ),
      typed(
        'quietHours',
        'No resume starts then, by the daemon’s clock, such as 11pm-7am. By default none.',
      ),
      {
        key: 'paidOverage',
        label: GUARD_LABELS.paidOverage,
        hint: 'Whether a resume may be paid for, once the allowance is spent. By default never.',
        options: [
          { id: '', label: 'As on this machine' },
          { id: 'never', label: 'Never' },
          { id: 'allow', label: 'Allow' },
        ],
      },
    ],
  }
}

const PROMPTS: Section<keyof ResumePreferences> = {
  title: 'Prompts',
  fields: [
    {
      key: 'resuming',
      label: 'After a usage limit',
      hint: 'Sent to the agent as a message.',
      height: 84,
    },
    {
      key: 'retrying',
      label: 'After a provider error',
      hint: 'Also after you add credit.',
      height: 84,
    },
    {
      key: 'continuing',
      label: 'After an unfinished turn',
      hint: 'One that was cut off or got no reply.',
      height: 120,
    },
  ],
}

export const ResumeSettings: FC<{ client: Client }> = ({ client }) => (
  <SettingsForm settings={resumeSettings} sections={[RESUMING, guards(client), PROMPTS]} />
)
