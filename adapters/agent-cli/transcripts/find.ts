import { readdir, stat } from 'node:fs/promises'
import { homedir } from 'node:os'
import path from 'node:path'
import * as t from 'io-ts'
import { jsonIn } from '../../../core/index.ts'
import { linesFromEnd } from '../../node/index.ts'
import { decoded, tagged } from './decode.ts'
import type { TranscriptCli } from './entry.ts'

interface Layout {
  /** The variable that moves the CLI's folder. */
  readonly variable: string
  /** That folder's name in the home directory. */
  readonly folder: string
  /** The paths at which a session may be. */
  readonly candidates: (root: string, id: string) => Promise<readonly string[]>
}

const pathsIn = async (folder: string, recursive: boolean): Promise<readonly string[]> => {
  const names = await readdir(folder, { recursive }).catch(() => [])
  return names.map((name) => path.join(folder, name))
}

/** A rewound thread goes on in a new file, whose own id follows the thread's. */
const ROLLOUT = /([\da-f-]{36})(?:_([\da-f-]{36}))?\.jsonl(?:\.zst)?$/

const idsOf = (file: string) => {
  const [, thread, rewind] = ROLLOUT.exec(path.basename(file)) ?? []
  return { thread, rewind }
}

const rolloutsIn = async (root: string): Promise<readonly string[]> => [
  ...(await pathsIn(path.join(root, 'sessions'), true)),
  ...(await pathsIn(path.join(root, 'archived_sessions'), true)),
]

const LAYOUTS: Readonly<Record<TranscriptCli, Layout>> = {
  claude: {
    variable: 'CLAUDE_CONFIG_DIR',
    folder: '.claude',
    // A long project path is cut and hashed, so its folder's name cannot be worked out.
    candidates: async (root, id) => {
      const projects = await pathsIn(path.join(root, 'projects'), false)
      return projects.map((project) => path.join(project, `${id}.jsonl`))
    },
  },
  codex: {
    variable: 'CODEX_HOME',
    folder: '.codex',
    candidates: async (root, id) =>
      (await rolloutsIn(root)).filter((file) => idsOf(file).thread === id.toLowerCase()),
  },
}

export const SESSION_ID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i

const existing = (file: string) =>
  stat(file).then(
    ({ mtimeMs }) => [{ file, mtimeMs, rewind: idsOf(file).rewind ?? '' }],
    () => [],
  )

/**
 * The path of a session's transcript, or null. Of several copies, the one written last. `env` is
 * the environment that the CLI ran in, which may move its folder.
 */
export const findTranscript = async (
  cli: TranscriptCli,
  sessionId: string,
  env: Readonly<Record<string, string | undefined>> = process.env,
): Promise<string | null> => {
  if (!SESSION_ID.test(sessionId)) return null
  const { variable, folder, candidates } = LAYOUTS[cli]
  const root = env[variable] || path.join(env.HOME || homedir(), folder)
  const found = await Promise.all((await candidates(root, sessionId)).map(existing))
  // Ids sort by their time, whereas a file that was left behind may be compressed or copied later.
  const [latest] = found
    .flat()
    .sort(
      (a, b) => Number(b.rewind > a.rewind) - Number(b.rewind < a.rewind) || b.mtimeMs - a.mtimeMs,
    )
  return latest?.file ?? null
}

const Continuation = tagged('session_meta', {
  payload: t.type({
    history_base: t.type({ thread_id: t.string, end_ordinal_exclusive: t.number }),
  }),
})

/** The rollout with this id of its own: in the same Codex folder as `file`, or else beside it. */
const rolloutNear = async (file: string, id: string): Promise<string | undefined> => {
  const root = /^(.*[\\/])(archived_)?sessions[\\/]/.exec(path.resolve(file))?.[1]
  const beside = await pathsIn(path.dirname(file), false)
  return [...beside, ...(root ? await rolloutsIn(root) : [])].find((each) => {
    const { thread, rewind = thread } = idsOf(each)
    return rewind === id
  })
}

const ordinalOf = (line: string): number => Number(/^[^{]*\{[^{]*"ordinal": ?(\d+)/.exec(line)?.[1])

async function* linesBefore(file: string, end: number): AsyncGenerator<string, void> {
  let first = ''
  let reached = end === Infinity
  for await (const line of linesFromEnd(file)) {
    reached ||= ordinalOf(line) < end
    if (reached) yield line
    first = line.trim() || first
  }
  const base = decoded(Continuation, jsonIn(first))?.payload.history_base
  // Each step must lead further back, or a damaged file could lead to itself.
  if (!base || base.end_ordinal_exclusive >= end) return
  const earlier = await rolloutNear(file, base.thread_id)
  if (earlier) yield* linesBefore(earlier, base.end_ordinal_exclusive)
}

/**
 * A transcript's lines, last first. A Codex thread that was rewound or forked is followed into its
 * earlier files, of which only the part that it kept is given.
 */
export const transcriptLines = (file: string): AsyncGenerator<string, void> =>
  linesBefore(file, Infinity)
