import { pattern, wording } from '../../pattern.ts'

const LINK = /connection|connect|socket|stream|websocket|network|transport|upstream|proxy|dns/
const BROKE = /error|closed|reset|refused|lost|ended|fail|abort|drop|interrupt|terminat|stall|broke/

/** The provider says outright that the user's allowance is not the cause. */
export const NOT_YOUR_LIMIT = /not (your|a) (usage|rate|plan) limit/

/** The provider is short of capacity, whatever status it sends. */
export const OVERLOAD = wording(
  /overload|(high|heavy|excessive|unusual) (load|demand|traffic|volume)|under (load|pressure)/,
  /(at|over|no|insufficient|out of) capacity|capacity (\w+ )?(exceeded|exhausted|constraint)/,
  /queue (is )?(full|exceeded)|(server|service|system|model|worker)s? (is |are )?(\w+ )?busy/,
  /model (is )?not ready|insufficient (system|model) (resource|capacity)/,
  /(访问量|负载|压力).{0,4}(过大|过高|较高|饱和)|繁忙|过载|拥挤|混雑/,
)

/** Something broke on the server, or on the way to it. */
export const FAULT = wording(
  /internal (\w+ )?(error|exception|failure)|server (side |had an |experienced an )?(error|issue)/,
  /error (occurred )?while processing|provider returned (an )?error|unexpected error/,
  /(finish|stop) reason: error|api error"|failed after \w+ (\w+ )?retries/,
  /bad gateway|unavailable(?! in|: \w+\/)|no healthy|(currently|is) loading|maintenance|not ready/,
  pattern`${LINK}(ing)? ?(\w+ ){0,3}${BROKE}|lost (the )?connection`,
  /timed? ?out\b|deadline exceeded|fetch failed|failed to fetch|(?<=^ |: )terminated\b/,
  /disconnect|hang up|other side closed|premature|broken pipe|eof\b|error sending request/,
  /(unable|cannot|could not|trouble) (to )?(connect|reach)|no such host/,
  /e(conn\w+|\w*timedout|notfound|pipe|(net|host)(unreach|down|reset)|ai again)\b/,
  /und err|(empty|incomplete|no|mid|partial) response|ended without|incomplete chunked|error decoding response/,
  /超时|(网络|连接|内部|系统|服务器?)(错误|异常|失败)|不可用/,
)

/** With no cause given, an invitation to try again is all there is to go on. */
export const TRY_AGAIN = /try(ing)? again|(please|can) retry|retry later|temporar|transient|稍后/
