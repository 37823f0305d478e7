import { anyOf, near, pattern, wording } from '../../pattern.ts'

/** A limit of the agent or of one reply, which time does not lift. */
export const LOCAL_LIMIT = wording(
  /(recursion|turns?|steps?|iterations?|tool( call)?s?|subagents?|threads?|depth) limit/,
  /(size|length|character|file|memory|disk|storage) (limit|quota)|time(?<!\w time) limit/,
  /(image|pdf|file) (\w+ )?too (large|big)/,
  /max(imum)? (number of )?(\w+ )?(turns|steps|iterations)|output token (maximum|limit)/,
  /reached maximum budget/,
  /(reason|incomplete): max (output )?tokens|(dimension|page|pixel) limit/,
  /maximum tokens you requested|max (output |completion )?tokens[^.]{0,60}(must|should|too large)/,
)

/** A host's report that its agent's process was killed, or crashed. */
export const KILLED = pattern` ${anyOf(
  /SIG[A-Z]{3,4}\b(?<=(?:by|with|signal:?) \w+)/,
  /code 13[479]\b(?<=(?:exit|with) code \d+)/,
  /stopped unexpectedly|loop died/,
)}`

/** The same for a process that ended by itself, whose last output may say why. */
export const EXITED = /\bexit(ed)?( with)? (code|status):? -?\d+( and signal \w+)?\W*$/

/** The request itself is at fault, and would fail again. */
export const BAD_REQUEST = wording(
  /content (filter|policy|management)|usage polic|safety (system|filter)|moderation|inappropriate/,
  /(was|been|safeguards) flagged|(unsafe|sensitive|prohibited) content/,
  /(invalid|unsupported|unknown|unrecognized) (param|argument|model|schema|tool|value|request arg)/,
  /invalid (json|prompt)|extra (forbidden|inputs are not)|requires (a newer|more system)/,
  /self signed cert|certificate(?<!unknown \w+) (has |is )?(expired|been revoked|not yet|hostname|verif)/,
  /unable to (get local issuer|verify the first)|sandbox error|waiting for child process/,
  /turn aborted|interrupted \(ctrl|unavailable in your (region|country)/,
  /e(acces|noent|perm|nospc)\b/,
  near(/model\b/, /not found|not exist/),
  /not supported|no endpoints found|may not exist/,
  /(request|operation) was (aborted|cancell?ed)(?! due to)|(aborted|cancell?ed) by (the )?user/,
  /(context|reason:) cancell?ed|cannot read propert|is not (a function|defined|iterable)/,
)

/** The same, said only by the error's type. Gateways put it on other failures too. */
export const INVALID_REQUEST = wording(/validation ?(error|exception)|invalid request|bad request/)
