import path from 'node:path'
import stringWidth from 'fast-string-width'
import { windowName, type QuotaWindow } from '../../../core/public.ts'
import { formatDuration, formatTime, plainLine } from '../../../ports/host.ts'
import type { Agent } from './agents.ts'
import type { Gauge } from './usage.ts'

/** Where and when the screen is read. */
export interface View {
  readonly now: number
  readonly zone: string
  readonly home: string
  /** Infinity in a pipe. */
  readonly width: number
  readonly bold: (text: string) => string
  /** Every id that a prefix must be told from. */
  readonly ids: readonly string[]
}

const MINUTE = 60_000
const BAR = 10
const SHORTEST_ID = 4
/** The folder may take this share of a line. */
const FOLDER_SHARE = 1 / 4

/** Most text is narrow, and the library's patterns for the rest take milliseconds to compile. */
const widthOf = (text: string): number =>
  /^[ -~█░·…]*$/.test(text) ? text.length : stringWidth(text)

const cut = (text: string, limit: number): string => {
  if (widthOf(text) <= limit) return text
  let room = limit - widthOf('…')
  // A variation selector widens the character before it, so the two are measured together.
  const chars = text.match(/.\ufe0f?/gsu) ?? []
  const end = chars.findIndex((char) => (room -= widthOf(char)) < 0)
  return `${chars.slice(0, end).join('')}…`
}

/** Lines up cells in columns, each with a gap after it. */
const aligned = (rows: readonly (readonly string[])[]): readonly string[] => {
  const widths: number[] = []
  for (const cells of rows)
    for (const [at, cell] of cells.entries()) widths[at] = Math.max(widths[at] ?? 0, widthOf(cell))
  const padded = (cell: string, at: number) =>
    cell + ' '.repeat((widths[at] ?? 0) - widthOf(cell) + 2)
  return rows.map((cells) => cells.map(padded).join(''))
}

const bar = (window: QuotaWindow, { now, zone }: View): string => {
  const { usedPercent, resetsAt } = window
  const full = Math.max(0, Math.min(BAR, Math.round((usedPercent * BAR) / 100)))
  const name = (windowName(window) ?? 'usage').replace('-hour', 'h').replace('weekly', 'week')
  const resets = resetsAt === null ? '' : ` resets ${formatTime(resetsAt, now, zone)}`
  return `${name} ${'█'.repeat(full).padEnd(BAR, '░')} ${Math.floor(usedPercent)}%${resets}`
}

/** An account's bars share a line if they fit. */
const gaugeRows = ({ name, windows }: Gauge, view: View): readonly (readonly string[])[] => {
  const bars = windows.map((window) => bar(window, view))
  const together = [name, bars.join('    ')]
  const fits = widthOf(together.join('  ')) <= view.width
  return fits ? [together] : bars.map((each, at) => [at === 0 ? name : '', each])
}

/** Ids that begin with their time, as Codex's and pi's do, need more than the least. */
const shortId = (id: string, alike: readonly string[]): string => {
  // OpenCode's all begin with `ses_`.
  let length = (/^[a-z]+_/.exec(id)?.[0].length ?? 0) + SHORTEST_ID
  for (const other of alike)
    while (other !== id && length < id.length && other.startsWith(id.slice(0, length))) length++
  return id.slice(0, length)
}

const folderOf = (cwd: string, { home, width }: View): string => {
  const name = plainLine(
    `${cwd}${path.sep}`.startsWith(home + path.sep) ? `~${cwd.slice(home.length)}` : cwd,
  )
  const room = Math.floor(width * FOLDER_SHARE)
  return widthOf(name) <= room ? name : cut(`…${path.sep}${path.basename(name)}`, room)
}

const timeOf = ({ resumeAt, at }: Agent, { now, zone }: View): string => {
  if (resumeAt === null || resumeAt > now) return formatTime(resumeAt ?? at, now, zone)
  return now - resumeAt < MINUTE
    ? 'now'
    : `${formatDuration(now - resumeAt).split(' ')[0] ?? ''} ago`
}

const noteOf = ({ state, detail }: Agent, id: string): string => {
  if (state === 'stranded') return `turnkeeper resume ${id}`
  return state === 'needs-you' && detail ? `"${detail}"` : detail
}

/** The task gives way to the note, down to half of the room. */
const wordsOf = (task: string, note: string, room: number): string => {
  const left = note ? Math.max(room / 2, room - widthOf(note) - ' · '.length) : room
  return [task && cut(task, Math.floor(left)), note].filter(Boolean).join(' · ')
}

const agentLines = (agents: readonly Agent[], view: View): readonly string[] => {
  const starts = new Set(agents.map(({ id }) => id.slice(0, SHORTEST_ID)))
  const alike = view.ids.filter((id) => starts.has(id.slice(0, SHORTEST_ID)))
  const rows = agents.map((agent) => ({ agent, id: shortId(agent.id, alike) }))
  const cells = rows.map(({ agent, id }) => {
    const state = agent.state.replace('-', ' ')
    return [id, folderOf(agent.cwd, view), agent.host, state, timeOf(agent, view)].map(plainLine)
  })
  const heads = aligned(cells)
  return rows.map(({ agent, id }, at) => {
    const head = heads[at] ?? ''
    const words = wordsOf(
      plainLine(agent.task).replace(/(?<!\.)\.$/, ''),
      plainLine(noteOf(agent, id)),
      view.width - widthOf(head),
    )
    const line = cut((head + words).trimEnd(), view.width)
    return agent.state === 'needs-you' ? view.bold(line) : line
  })
}

/** The usage bars, and then one line for each agent. No line is wider than the view. */
export const screenOf = (
  gauges: readonly Gauge[],
  agents: readonly Agent[],
  view: View,
): readonly string[] => {
  const rows = gauges.flatMap((gauge) => gaugeRows(gauge, view)).map((row) => row.map(plainLine))
  const bars = aligned(rows).map((line) => cut(line.trimEnd(), view.width))
  return [...bars, ...(bars.length > 0 ? [''] : []), ...agentLines(agents, view)]
}
