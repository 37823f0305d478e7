import { anyOf, pattern } from '../../pattern.ts'

const LINK = /\b(connection|connect|socket|stream|websocket|network|transport|upstream|proxy|dns)/
const BROKE = /error|closed|reset|refused|lost|ended|fail|abort|drop|interrupt|terminat|stall|broke/

/** The provider says outright that the user's allowance is not the cause. */
export const NOT_YOUR_LIMIT = /not (your|a) (usage|rate|plan) limit/

/** The provider is short of capacity, whatever status it sends. */
export const OVERLOAD = anyOf(
  /overload|\b(high|heavy|excessive|unusual) (load|demand|traffic|volume)|under (load|pressure)/,
  /\b(at|over|no|insufficient|out of) capacity|capacity (\w+ )?(exceeded|exhausted|constraint)/,
  /queue (is )?(full|exceeded)|\b(server|service|system|model|worker)s? (is |are )?(\w+ )?busy/,
  /model (is )?not ready|insufficient (system|model) (resource|capacity)/,
  /(访问量|负载|压力).{0,4}(过大|过高|较高|饱和)|繁忙|过载|拥挤|混雑/,
)

/** Something broke on the server, or on the way to it. */
export const FAULT = anyOf(
  /internal (\w+ )?(error|exception|failure)|server (side |had an |experienced an )?(error|issue)/,
  /error (occurred )?while processing|provider returned (an )?error|unexpected error/,
  /bad gateway|unavailable(?! in|: \w+\/)|no healthy|(currently|is) loading|maintenance|not ready/,
  pattern`${LINK}(ing)? ?(\w+ ){0,3}${BROKE}|lost (the )?connection`,
  /timed? ?out\b|deadline exceeded|fetch failed|failed to fetch|(^|: )terminated\b/,
  /disconnect|hang up|other side closed|premature|broken pipe|\beof\b|error sending request/,
  /(unable|cannot|could not|trouble) (to )?(connect|reach)|no such host/,
  /\be(conn(reset|refused|aborted)|timedout|notfound|pipe|(net|host)(unreach|down)|ai again)\b/,
  /(empty|incomplete|no) response|ended without|incomplete chunked|error decoding response/,
  /超时|网络(错误|异常)|(内部|服务器?)(错误|异常)|不可用/,
)

/** With no cause given, an invitation to try again is all there is to go on. */
export const TRY_AGAIN = /try(ing)? again|(please|can) retry|retry later|temporar|transient|稍后/
