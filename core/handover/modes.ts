/** A provider's permission mode. */
export interface Mode {
  readonly id: string
  readonly label: string
  /** The host's own rating, used for a mode that is not known by name. */
  readonly tier?: string | undefined
}

/** Permission levels, strictest first. */
const PLAN = 0
const ASK = 1
const EDIT = 2
const REVIEW = 3
const FULL = 4

/** By provider, because one id can mean two things: Claude's `auto` allows more than Codex's. */
const LEVELS = new Map([
  ['claude default', ASK],
  ['claude acceptEdits', EDIT],
  ['claude auto', REVIEW],
  ['claude bypassPermissions', FULL],
  ['codex read-only', ASK],
  ['codex auto', EDIT],
  ['codex auto-review', REVIEW],
  ['codex full-access', FULL],
  ['copilot agent', EDIT],
  ['copilot allow-all', FULL],
  ['cursor ask', ASK],
  ['cursor agent', EDIT],
  ['gemini default', ASK],
  ['gemini autoEdit', EDIT],
  ['gemini yolo', FULL],
  ['omp ask', ASK],
  ['omp write', EDIT],
  ['omp full', FULL],
  ['opencode build', EDIT],
])

/** `moderate` is left out: it spans two levels. */
const TIERS = new Map([
  ['planning', PLAN],
  ['safe', ASK],
  ['dangerous', FULL],
])

/** A mode's level, or null if it is unknown. A null mode stands for a provider that has none. */
export const levelOf = (family: string, mode: Mode | null): number | null => {
  if (mode === null) return family === 'pi' ? FULL : null
  // ACP providers may name a mode by a URL and a fragment.
  const name = mode.id.slice(mode.id.lastIndexOf('#') + 1)
  if (name === 'plan') return PLAN
  return LEVELS.get(`${family} ${name}`) ?? TIERS.get(mode.tier ?? '') ?? null
}

/** Whether the target may be allowed more than the source. What is unknown is assumed the worst. */
export const mayWiden = (source: number | null, target: number | null): boolean =>
  (target ?? FULL) > (source ?? PLAN)

/** The mode of the same level, else the nearest stricter one, else the strictest. */
export const matchMode = (
  source: number | null,
  target: {
    readonly family: string
    readonly modes: readonly Mode[]
    readonly defaultMode?: string | undefined
  },
): Mode | undefined => {
  const { family, modes, defaultMode } = target
  const rank = (mode: Mode): number => levelOf(family, mode) ?? FULL + 1
  const strictestFirst = modes.toSorted((a, b) => rank(a) - rank(b))
  if (source === null) return modes.find(({ id }) => id === defaultMode) ?? strictestFirst[0]
  const nearest = Math.max(...modes.map(rank).filter((level) => level <= source))
  return modes.find((mode) => rank(mode) === nearest) ?? strictestFirst[0]
}
