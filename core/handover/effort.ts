/** Efforts, least first. */
const EFFORTS = ['off', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max', 'ultracode']

const levelOf = (effort: string): number =>
  EFFORTS.indexOf(effort === 'none' ? 'off' : effort.toLowerCase())

/** The offered effort nearest to the source's. Of two as near, the cheaper. */
export const matchEffort = (
  source: string | undefined,
  offered: readonly string[],
): string | undefined => {
  const wanted = levelOf(source ?? '')
  if (wanted < 0) return offered.find((effort) => effort === source)
  const distance = (effort: string): number => Math.abs(levelOf(effort) - wanted)
  return offered
    .filter((effort) => levelOf(effort) >= 0)
    .toSorted((a, b) => distance(a) - distance(b) || levelOf(a) - levelOf(b))[0]
}
