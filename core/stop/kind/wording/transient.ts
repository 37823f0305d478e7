import { anyOf } from '../../pattern.ts'

/** The provider says outright that the user's allowance is not the cause. */
export const NOT_YOUR_LIMIT = /not (your|a) (usage|rate|plan) limit/

/** The provider is short of capacity, whatever status it sends. */
export const OVERLOAD = anyOf(
  /overload|\b(high|heavy|excessive) (load|demand|traffic|volume)|under (load|pressure)/,
  /\b(at|over|no|insufficient|out of) capacity|capacity (\w+ )?(exceeded|exhausted|constraint)/,
  /queue (is )?(full|exceeded)|\b(server|service|system|model)s? (is |are )?(\w+ )?busy/,
  /(访问量|负载|压力).{0,4}(过大|过高|较高|饱和)|繁忙|过载|拥挤|混雑/,
)

/** Something broke on the server, or on the way to it. */
export const FAULT = anyOf(
  /internal (server )?(error|exception|failure)|server (side |had an |experienced an )?(error|issue)/,
  /error (occurred )?while processing|provider returned error|upstream (\w+ )?(error|fail)/,
  /bad gateway|(service|temporarily|currently) unavailable|no healthy|(currently|is) loading/,
  /timed? ?out\b|deadline exceeded|fetch failed|failed to fetch|network (\w+ )?(error|fail|lost)/,
  /\b(connection|socket|stream) (\w+ ){0,2}(error|closed|reset|refused|lost|ended|fail|abort|drop)/,
  /disconnect|hang up|other side closed|premature|broken pipe|unexpected eof|^(\w+ ?){1,2}: terminated/,
  /^terminated|(unable|failed|cannot|could not) (to )?(connect|reach)|error sending request/,
  /\be(connreset|connrefused|connaborted|timedout|notfound|pipe|netunreach|hostunreach|ai again)\b/,
  /(empty|incomplete|no) response|incomplete chunked|error decoding response|not ready/,
  /超时|网络(错误|异常)|(内部|服务器?)(错误|异常)|不可用/,
)

/** With no cause given, an invitation to try again is all there is to go on. */
export const TRY_AGAIN = /try again (later|soon|shortly|in a)|(please|can) retry|temporar|稍后/
