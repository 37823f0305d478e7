import { near, pattern, wording } from '../../pattern.ts'

const SECRET = /api ?key|credentials?|\b(access|auth|oauth|bearer|refresh|security|session) token/
const BAD =
  /invalid|incorrect|expired|revoked|missing|(not|no longer) valid|disabled|leaked|not (found|set)/

/** The provider does not know who is asking. */
export const BAD_CREDENTIALS = wording(
  pattern`(${BAD}|\bno|could not \w+|unable to \w+) ([\w']+ ){0,3}${SECRET}`,
  pattern`${SECRET}[^.]{0,50}(${BAD}|required|must be set|could not be)`,
  /(token|login|session) (has |is |was )?(been )?(expired|revoked|invalid)|invalid (token|grant)/,
  /(un|re)authenticat|unauthori[sz]ed|api key helper|key not allowed/,
  near(/authenticat/, /error|fail|invalid|insufficient|malformed|missing|unable|please|\bnot?\b/),
  /auth(ori[sz]ation|entication)? ?(\w+ )?(error|exception|fail|required|expired|invalid)/,
  /requires (an api key|authentication)|missing environment variable: \w+ (api )?(key|token)/,
  /from token|sign in has ended/,
  /not (logged|signed) in|bad credentials/,
  /(run|use|with|try|via|please) \/login|(log|sign)(ging|ing)? ?in (again|first)|please (re ?)?(log|sign) ?in/,
  /failed to refresh (\w+ )?token|token refresh failed/,
  /expired key|key is blocked|blocked token/,
  /(令牌|密钥|key).{0,6}(无效|过期|错误)|无效的?.{0,4}(令牌|密钥)/,
  /(认证|鉴权|身份验证)失败|未登录/,
)

/** It knows, and says no. */
export const FORBIDDEN = wording(
  /permission (denied|error)|(insufficient|missing) (permission|scope)|scope requirement/,
  /access (\w+ ){0,2}(denied|revoked|blocked)|(denied|refused) access|forbidden|not authori[sz]ed/,
  /无权|禁止访问|封禁/,
  /(not|n't) have (access|permission)|(has|been|is) disabled|disabled (account|org)/,
  /(account|organization|access) (\w+ ){0,3}(disabled|deactivated|suspended|banned|terminated)/,
  /account is on hold|(deactivated|suspended) (account|workspace)/,
)
