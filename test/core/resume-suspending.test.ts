import { describe, expect, test } from 'vitest'
import { dueAt } from '../../core/index.ts'
import {
  failed,
  LOST,
  ended,
  handover,
  outcomes,
  play,
  restored,
  spoke,
  stop,
} from './resume-stories.ts'
import { CLAIMED, DUE, OFFERED, SUSPENDED, WAITING } from './resume-stories.ts'

const UNDER_WAY = 'handing-over'
const IN_DOUBT = ['offered handover-unconfirmed', 'gave-up handover']
const CREATED = [...SUSPENDED, handover('created')]
const UNARMED = [...OFFERED, 'suspend']

describe('a handover that begins', () => {
  outcomes([
    [
      'takes a wait’s claim, so that no rival keeps it',
      [...WAITING, 'suspend'],
      UNDER_WAY,
      'claim',
    ],
    ['and an offer’s', UNARMED, UNDER_WAY, 'claim'],
    ['stops if a rival has it', [...UNARMED, LOST], 'offered unconfirmed', 'gave-up unconfirmed'],
    ['or if it cannot be taken', [...WAITING, 'suspend', failed('claim')], 'waiting'],
    ['cannot take a send', [...CLAIMED, 'suspend'], 'sending claimed'],
    ['cannot take work that was handed over', [...CREATED, 'suspend'], 'offered handed-over'],
  ])
})

describe('during a handover', () => {
  outcomes([
    ['Continue does nothing', [...SUSPENDED, 'continue'], UNDER_WAY],
    ['nor does arming', [...SUSPENDED, 'resume-when-renewed'], UNDER_WAY],
    ['the wait can be cancelled', [...SUSPENDED, 'cancel'], UNDER_WAY, 'cancelled asked'],
    ['there may be none to cancel', [...UNARMED, 'cancel'], UNDER_WAY],
    ['a message ends the wait', [...SUSPENDED, spoke()], 'idle', 'cancelled spoke'],
    ['a stop arms nothing', [...UNARMED, 'on', ended(stop('limit'))], 'offered not-armed'],
    ['a crash leaves it in doubt', [...SUSPENDED, restored()], ...IN_DOUBT],
  ])
})

describe('a handover that ends', () => {
  const WAITING_ANEW = [...SUSPENDED, spoke(), ended(stop('limit'))]
  outcomes([
    ['in a new agent ends the wait', CREATED, 'offered handed-over', 'cancelled handed-over'],
    ['in doubt does not bring it back', [...SUSPENDED, handover('unknown')], ...IN_DOUBT],
    ['in failure brings back an offer', [...UNARMED, handover('failed')], 'offered not-armed'],
    ['in failure leaves a later wait', [...WAITING_ANEW, handover('failed')], 'waiting'],
    [
      'in a new agent ends a later wait too',
      [...WAITING_ANEW, handover('created')],
      'cancelling',
      'claim',
    ],
  ])

  test('in failure brings back the wait, at its old time', () => {
    expect(dueAt(play([...WAITING, 'suspend', handover('failed')]).state)).toBe(DUE)
  })
})

describe('a later limit arms by itself', () => {
  const LATER = ended(stop('limit'))
  outcomes([
    ['not after a handover', [...CREATED, LATER], 'offered not-armed'],
    ['nor after one in doubt', [...SUSPENDED, handover('unknown'), LATER], 'offered not-armed'],
    ['but after one that failed', [...SUSPENDED, handover('failed'), LATER], 'waiting', 'waiting'],
    ['or once the user has spoken', [...CREATED, spoke(), LATER], 'waiting', 'waiting'],
  ])
})
