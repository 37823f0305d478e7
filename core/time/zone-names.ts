import { HOUR, MINUTE } from './units.ts'
import { toWall, type Zone } from './zone.ts'

/** Names of places whose clocks change. Intl is no help: to it, BST is Bangladesh. */
const REGIONS = new Map([
  ['pt', 'America/Los_Angeles'],
  ['pacific', 'America/Los_Angeles'],
  ['mt', 'America/Denver'],
  ['mountain', 'America/Denver'],
  ['ct', 'America/Chicago'],
  ['central', 'America/Chicago'],
  ['et', 'America/New_York'],
  ['eastern', 'America/New_York'],
  ['beijing', 'Asia/Shanghai'],
  ['北京', 'Asia/Shanghai'],
])

/** Hours east of UTC. A name on several lines is ambiguous. */
const OFFSETS: readonly (readonly [number, string])[] = [
  [-10, 'hst'],
  [-9, 'akst'],
  [-8, 'pst akdt'],
  [-7, 'pdt mst'],
  [-6, 'mdt cst'],
  [-5, 'est cdt'],
  [-4, 'edt'],
  [-3, 'brt'],
  [0, 'z utc gmt'],
  [1, 'cet bst ist'],
  [2, 'cest eet sast ist'],
  [3, 'eest msk'],
  [5.5, 'ist'],
  [7, 'ict wib'],
  [8, 'sgt hkt awst cst'],
  [9, 'jst kst'],
  [9.5, 'acst'],
  [10, 'aest'],
  [10.5, 'acdt'],
  [11, 'aedt'],
  [12, 'nzst'],
  [13, 'nzdt'],
]

const ABBREVIATIONS = OFFSETS.flatMap(([east, names]) =>
  names.split(' ').map((name) => ({ name, offset: east * HOUR })),
)

/** Every name in the tables, in lower case. */
export const ZONE_NAMES: readonly string[] = [
  ...REGIONS.keys(),
  ...ABBREVIATIONS.map(({ name }) => name),
]

/**
 * The zone that a message means by an IANA name, an offset or an abbreviation. An ambiguous
 * abbreviation counts only when one of its meanings is the reader's own offset at the time.
 */
export const zoneNamed = (name: string, own: Zone, at: number): Zone | undefined => {
  // A host prints this when it cannot name the machine's own zone.
  if (name === 'Etc/Unknown') return own
  if (name.includes('/')) return name

  const [, sign, hours, minutes = 0] = /^([+-])(\d\d?):?(\d\d)?$/.exec(name) ?? []
  if (sign) return (sign === '-' ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE)

  const key = name.toLowerCase()
  const offsets = ABBREVIATIONS.filter((each) => each.name === key).map(({ offset }) => offset)
  if (offsets.length > 1) return offsets.find((offset) => toWall(at, own) === at + offset)
  return offsets[0] ?? REGIONS.get(key)
}
