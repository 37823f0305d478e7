import type { FC } from 'react'
import { View } from 'react-native'
import type { HandoverChoice, Named, Target } from '../../../../core/public.ts'
import { Choices, Note } from '../ui/controls.tsx'
import { matched, type Draft } from './draft.ts'

const markOf = (exhausted: boolean, target: Target): string =>
  exhausted ? ` · ${target.outOfCredit ? 'out of credit' : 'limit reached'}` : ''

/** What Send will do, in one line. */
export const planText = (targets: readonly Target[], choice: HandoverChoice): string => {
  const target = targets.find(({ id }) => id === choice.provider)
  const model = target?.models.find(({ id }) => id === choice.model)
  if (!target || !model) return `To ${choice.provider} · ${choice.model}`
  const effort = model.efforts.find(({ id }) => id === choice.effort)
  const mode = target.modes.find(({ id }) => id === choice.mode)
  const parts = [target, model, effort, mode].flatMap((part) => part?.label ?? [])
  return `To ${parts.join(' · ')}${markOf(model.exhausted, target)}`
}

interface Props {
  readonly targets: readonly Target[]
  readonly choice: HandoverChoice
  readonly change: Draft['change']
}

export const TargetChoices: FC<Props> = ({ targets, choice, change }) => {
  const target = targets.find(({ id }) => id === choice.provider)
  const modelOf = (wanted: string) => target?.models.find(({ id }) => id === wanted)
  const pickProvider = (wanted: string): void => {
    const next = targets.find(({ id }) => id === wanted)
    if (next) change(matched(next))
  }
  const pickModel = (wanted: string): void => {
    const { efforts = [], effort = null } = modelOf(wanted) ?? {}
    const isOffered = efforts.some(({ id }) => id === choice.effort)
    change({ model: wanted, effort: isOffered ? choice.effort : effort })
  }
  const group = (
    label: string,
    options: readonly Named[],
    value: string | null,
    onChange: (id: string) => void,
  ) =>
    options.length > 0 && (
      <View style={{ gap: 6 }}>
        <Note>{label}</Note>
        <Choices {...{ label, options, value, onChange }} />
      </View>
    )

  const providers = targets.map((each) => ({
    id: each.id,
    label: each.label + markOf(each.exhausted, each),
  }))
  const models = target?.models.map(({ id, label, exhausted }) => ({
    id,
    label: label + markOf(exhausted && !target.exhausted, target),
  }))
  return (
    <>
      {group('Provider', providers, choice.provider, pickProvider)}
      {group('Model', models ?? [], choice.model, pickModel)}
      {group('Effort', modelOf(choice.model)?.efforts ?? [], choice.effort, (effort) =>
        change({ effort }),
      )}
      {group('Mode', target?.modes ?? [], choice.mode, (mode) =>
        change({ mode, confirmed: false }),
      )}
    </>
  )
}
