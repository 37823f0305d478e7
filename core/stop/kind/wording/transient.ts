import { anyOf, pattern, wording } from '../../pattern.ts'

const LINK =
  /connection|connect|socket|stream|websocket|network|transport|upstream|proxy|dns|backend/
const BROKE =
  /error|closed|reset|refused|lost|ended|fail|abort|drop|interrupt|terminat|stall|broke|cancel/

const CUT =
  /stopped(?! by)|stalled|never arrived|malformed|incomplete|cut (short|off)|no body|unfinished/

/** The provider says outright that the user is not the cause. */
export const NOT_YOUR_LIMIT = anyOf(
  /not (?:your|a) (?:usage|rate|plan) limit\b|is usually transient|be a temporary network/,
  /socket connection limit/,
)

const DEGRADED =
  /(degraded|unhealthy) (function|service|model|backend|deployment)|is (degraded|unhealthy)/

/** It blames itself, under a status that blames the request. */
export const OWN_FAULT = wording(
  /(encountered an?|internal) server error|upstream (\w+ )?timed? ?out/,
  DEGRADED,
)

/** The provider is short of capacity, whatever status it sends. */
export const OVERLOAD = wording(
  /overload|(high|heavy|excessive|unusual) (load|demand|traffic|volume)|under (load|pressure)/,
  /(at|over|no|insufficient|out of) capacity|capacity (\w+ )?(exceeded|exhausted|constraint|issue)/,
  /queue (is )?(full|exceeded)|(server|service|system|model|worker)s? (is |are )?(\w+ )?busy/,
  /model (is )?not ready|insufficient (system|model) (resource|capacity)/,
  /reach the (model )?provider|no more data centers|admission ceiling/,
  /due to capacity|(system|server|provider|service) capacity/,
  /(访问量|负载|压力).{0,4}(过大|过高|较高|饱和)|繁忙|过载|拥挤|混雑/,
)

/** Something broke on the server, or on the way to it. */
export const FAULT = wording(
  // JSON-RPC puts "Internal error:" before every failure.
  /internal (?!error: )(\w+ )?(error|exception|failure)|(model|server|service) is down/,
  /server (side |had an |experienced an )?(error|issue)/,
  /error (occurred )?while processing|provider returned (an )?error|unexpected error/,
  /((finish|stop) reason|stopped with): error|failure while generating|api error"|failed after \w+ (\w+ )?retries/,
  /bad gateway|unavailable(?! in|: \w+\/)|no healthy|(currently|is) loading|maintenance|not ready/,
  pattern`${LINK}(ing)? ?(\w+ ){0,3}${BROKE}|lost (the )?connection`,
  /timed? ?out\b|deadline exceeded|fetch failed|failed to fetch|terminated\b(?<=(^|:) \w+)/,
  /disconnect|hang up|other side closed|premature|broken pipe|eof\b|error sending request/,
  /(unable|cannot|can't|could ?n[o']t|trouble) (to )?(connect|reach)|no such host/,
  /e(conn\w+|\w*timedout|notfound|pipe|(net|host)(unreach|down|reset)|ai again)\b/,
  /(empty|malformed|incomplete( \w+)?|no|mid|partial|decoding) response|mid stream|took too long/,
  pattern`(response|stream|reply) ([\w']+ ){0,4}(${CUT})|(ended the|get a|receive a) response`,
  /before (a|the) response|end of (stream|response)|went to sleep|request to \w* ?failed/,
  /(retrying|forward) upstream|stopped responding|(not|n't) respond(ing)?\b(?! to this)/,
  /(read|write|protocol) error|handshake|no available (account|channel|provider|upstream)/,
  DEGRADED,
  /und err|ended without|incomplete chunked|terminated due to (an )?error/,
  /超时|(网络|连接|内部|系统|服务器?)(错误|异常|失败)|不可用/,
)

/** With no cause given, an invitation to try again is all there is to go on. */
export const TRY_AGAIN = anyOf(
  /try(ing)? (\w+ ){0,3}again|(please|can) retry|(retry|request) (later|shortly|after)|retrying in|稍后/,
  /went wrong|temporar|transient|(?<!non |not )retr[iy]able/,
)
