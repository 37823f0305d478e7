// The parts of a brief, and how one is read back when it is found in a conversation.
import type { Item } from '../turn/turn.ts'

export const HEADINGS = {
  first: 'The first request',
  later: 'Later messages from the user',
  last: 'The request that it did not finish',
  answered: 'The last request, which it answered',
  recap: 'Latest recap',
  todos: 'Open to-dos',
  files: 'Files touched, latest first',
  commands: 'To read the whole chat',
} as const

export const introduction = (provider: string, isFinished: boolean): string =>
  `You are taking over from another agent (${provider}), which stopped in this workspace. ` +
  `Check the state of the workspace, then ${isFinished ? 'carry on from its last answer' : 'finish its work'}.`

const INTRODUCTION =
  /^(?:Task: .*\n\n)?You are taking over from another agent \(.{0,60}\), which stopped in this workspace\.(?: Check the state of the workspace, then (?:finish its work|carry on from its last answer)\.)?/m

const SECTION = new RegExp(`\n\n## (${Object.values(HEADINGS).join('|')})\n`)

/**
 * A message as the items that it stands for. A brief gives back its requests, to-dos and files,
 * and whatever the user added to it. Any other message is itself.
 */
export const unfolded = (item: Item): readonly Item[] => {
  if (item.kind !== 'user' || !item.text.includes('You are taking over')) return [item]
  const [opening = '', ...parts] = item.text.replaceAll('\r\n', '\n').split(SECTION)
  if (!INTRODUCTION.test(opening)) return [item]

  const body = (heading: string): string =>
    parts.find((_, at) => at % 2 === 1 && parts[at - 1] === heading) ?? ''
  const entries = (heading: string): readonly string[] =>
    body(heading).match(/(?<=^- )(?!and \d+ more$).+/gm) ?? []
  const added = [
    opening.replace(INTRODUCTION, ''),
    body(HEADINGS.recap).replace(/^.*/, ''),
    ...[HEADINGS.todos, HEADINGS.files, HEADINGS.commands].map((heading) =>
      body(heading).replace(/^- .*/gm, ''),
    ),
  ]
  const messages = [HEADINGS.first, HEADINGS.later, HEADINGS.last, HEADINGS.answered].map(body)
  const todos = entries(HEADINGS.todos).map((text) => ({ text, status: 'pending' as const }))
  const files = entries(HEADINGS.files).toReversed()
  const said = (texts: readonly string[]): readonly Item[] =>
    texts.flatMap((text) => (text.trim() ? [{ kind: 'user', text: text.trim() }] : []))
  return [
    ...(files.length > 0
      ? [{ kind: 'tool', name: 'edit', status: 'completed', files } as const]
      : []),
    ...said([...messages, ...added]),
    ...(todos.length > 0 ? [{ kind: 'todos', todos } as const] : []),
  ]
}
