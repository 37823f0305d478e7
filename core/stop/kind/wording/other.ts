import { near, wording } from '../../pattern.ts'

/** A limit of the agent or of one reply, which time does not lift. */
export const LOCAL_LIMIT = wording(
  /(recursion|turns?|steps?|iterations?|tool( call)?s?|subagents?|depth) limit/,
  /(size|length|character|file|memory|disk|storage) (limit|quota)|(?<!\w )time limit/,
  /(image|pdf|file) (\w+ )?too (large|big)/,
  /max(imum)? (number of )?(\w+ )?(turns|steps|iterations)|output token (maximum|limit)/,
  /maximum tokens you requested|max (output |completion )?tokens[^.]{0,60}(must|should|too large)/,
)

/** The request itself is at fault, and would fail again. */
export const BAD_REQUEST = wording(
  /content (filter|policy|management)|usage polic|safety (system|filter)|moderation|inappropriate/,
  /(was|been) flagged|(unsafe|sensitive|prohibited) content/,
  /(invalid|unsupported|unknown|unrecognized) (param|argument|model|schema|tool|value|request arg)/,
  /invalid (json|prompt)|requires (a newer|more system)/,
  /e(acces|noent|perm|nospc)\b/,
  near(/model\b/, /not found|not exist/),
  /not supported|no endpoints found|may not exist/,
  /(request|operation) was (aborted|cancell?ed)(?! due to)|(aborted|cancell?ed) by (the )?user/,
  /(context|reason:) cancell?ed|cannot read propert|is not (a function|defined|iterable)/,
)

/** The same, said only by the error's type. Gateways put it on other failures too. */
export const INVALID_REQUEST = wording(/validation ?(error|exception)|invalid request|bad request/)
