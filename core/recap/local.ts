// The recap that needs no model: the state, the task, the outcome, counts, and what comes next.
import { classifyStop } from '../stop/classify.ts'
import { formatTime } from '../text/time.ts'
import type { Item, Todo } from '../turn/turn.ts'
import { presentState } from './away.ts'
import { currentTodo, liveTodos, ownWords, type Conversation } from './conversation.ts'
import { sentencesOf, type Sentence } from './markdown.ts'
import { outcomeIn } from './outcome.ts'
import { counted, line } from './prose.ts'
import { closingMessage, closingOf } from './question.ts'
import type { Gist } from './recap.ts'
import { stateText, workStateOf } from './state.ts'
import { latestRequests, taskIn, workAskedAbout } from './task.ts'
import { capitalised, closed, cutTo, wordCount } from './words.ts'

/** Sixty, less the labels that `recapLine` adds. */
const WORDS = 57
const TASK_WORDS = 26
const TODO_WORDS = 16
const RESULT_WORDS = 11

/** How many of the agent's latest messages are searched for one with prose in it. */
const MESSAGES_READ = 3

/** The agent said what it would do next, and the turn ended there. */
const ANNOUNCES = /^(?:now,? |next,? |first,? )?let me (?!know)/i

const progress = (todos: readonly Todo[]): string => {
  const done = todos.filter(({ status }) => status === 'completed').length
  return done < todos.length ? `${done} of ${counted(todos.length, 'to-do')} done.` : ''
}

/** Calls are counted only where the agent has not said what came of them. */
const counts = (work: readonly Item[], isTold: boolean): string => {
  const calls = work.filter((item) => item.kind === 'tool')
  const failed = calls.filter(({ status }) => status === 'failed').length
  const files = new Set(calls.flatMap((call) => (call.status === 'completed' && call.files) || []))
  const parts = [
    !isTold && calls.length > 0 && counted(calls.length, 'tool call'),
    !isTold && failed > 0 && `${failed} failed`,
    files.size > 0 && `${counted(files.size, 'file')} changed`,
  ]
  return closed(parts.filter(Boolean).join(', '))
}

/** A CLI may print a limit as a reply. That is the state, and not the agent's words. */
const isNotice = (text: string): boolean =>
  classifyStop({ channel: 'assistant', text, observedAt: 0, zone: 'UTC' }) !== null

const lastWords = (work: readonly Item[]): readonly Sentence[] => {
  const messages = work.flatMap((item) => (item.kind === 'assistant' ? [item.text] : []))
  const hasProse = (text: string): boolean => !isNotice(text) && sentencesOf(text).length > 0
  return sentencesOf(messages.slice(-MESSAGES_READ).findLast(hasProse) ?? '')
}

/** A reply with no prose is known by its headings, and by its opening if the block holds text. */
const shownIn = (message: string, headings: readonly Sentence[]): string => {
  const [, block = ''] = /^```(?:text|markdown|md)?\r?\n([^]*?)^```/m.exec(message) ?? []
  const opening = sentencesOf(block)[0]?.text ?? ''
  const isProse = /^(?:\p{L}+[,:]? ){4}/u.test(opening)
  const parts = headings.map(({ text }) => text.replace(/:$/, '')).join('; ')
  const shown = `The reply ${isProse ? 'shows the text' : 'is a block of code'}${parts && ` (${parts})`}`
  return closed(isProse ? `${shown}: ${opening}` : shown)
}

/** What an interrupted agent was waiting for, if the user broke off at its question. */
const brokenOffAt = (work: readonly Item[]): string | null => {
  const call = work.findLast(({ kind }) => kind === 'tool' || kind === 'assistant')
  if (call?.kind !== 'tool' || call.asks !== true || call.status === 'completed') return null
  return /plan/i.test(call.name)
    ? 'interrupted at the approval of its plan'
    : 'interrupted at its question to you'
}

/** Builds a recap of 60 words at most. `now` and `zone` are for the time of a limit's reset. */
export const localRecap = (conversation: Conversation, now: number, zone: string): Gist => {
  const items = ownWords(conversation.items)
  const requests = latestRequests(items)
  const work = items.slice((requests[0]?.at ?? -1) + 1)
  const state = workStateOf(conversation, now)
  const said = lastWords(work)
  const closing = state.kind === 'stopped' ? null : closingOf(sentencesOf(closingMessage(work)))

  const brokeOff = state.kind === 'finished' && ANNOUNCES.test(said.at(-1)?.text ?? '')
  const isFinished = state.kind === 'finished' && !brokeOff
  const isInAwayNote = presentState(conversation.away ?? [], state) !== null
  const phrase = brokeOff
    ? 'stopped before it finished'
    : ((state.kind === 'interrupted' ? brokenOffAt(work) : null) ??
      stateText({ ...state, since: null }, (at) => formatTime(at, now, zone)))
  const standing = isFinished || (isInAwayNote && !brokeOff) ? '' : closed(capitalised(phrase))

  const todos = liveTodos(work, isFinished)
  const todo = cutTo(sentencesOf(currentTodo(todos)?.text ?? '')[0]?.text ?? '', TODO_WORDS)
  const next = closing?.question ?? (todo || closing?.suggestion) ?? null

  const room = WORDS - wordCount(`${standing} ${progress(todos)} ${next ?? ''}`)
  const earlier = isFinished && !next && workAskedAbout(requests)
  const result = earlier ? outcomeIn(lastWords(items.slice(...earlier)), RESULT_WORDS) : ''
  const task = taskIn(requests, conversation.title, Math.min(TASK_WORDS, room >> 1), result)
  const label = isFinished ? '' : 'Last said: '
  const report = closing && (closing.question ?? closing.suggestion) ? closing.report : said
  const isCodeAlone =
    isFinished &&
    closingMessage(work).includes('```') &&
    said.every(({ role }) => role === 'heading')
  const left = room - wordCount(`${task} ${label}`)
  const unasked = said.filter(({ text }) => !next?.includes(text))
  const told = isCodeAlone
    ? cutTo(shownIn(closingMessage(work), said), left)
    : outcomeIn(report, left, { message: unasked, request: task })
  const outcome = told && label + capitalised(told)
  const tally = counts(work, isFinished && told !== '')
  const fits = wordCount(`${task} ${outcome} ${tally}`) <= room

  const parts = [standing, task, outcome, progress(todos), fits && tally]
  const summary = line(parts.filter(Boolean).join(' '), 700)
  return { summary: summary || (next ? 'Waiting for you.' : 'Nothing has been asked yet.'), next }
}
