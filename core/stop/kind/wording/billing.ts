import { anyOf, near, pattern } from '../../pattern.ts'

const MONEY = /\b(balance|credits?|funds|wallet|points)\b/
const GONE = /too low|insufficient|not enough|depleted|exhausted|used up|negative|empty|run out/
const PLAN = /\b(subscription|plan|tier|seat|trial|package|membership|licen[sc]e)\b/

/** The plan never had any of what was asked for, so a stated wait would change nothing. */
export const NO_ALLOWANCE = anyOf(
  /\blimit(: | is set to \$)0(?!\.?\d)|usage not included/,
  pattern`${PLAN} (\w+ )?(does not|doesn't) (yet )?(include|support|allow|cover|have access)`,
  pattern`not (included|available|supported) (in|on|with|for) (your|the) (\w+ ){0,2}${PLAN}`,
  /套餐.{0,6}(未开放|不支持|不包含)/,
)

/** The account has no money, or a grant that does not renew is spent. */
export const NO_FUNDS = anyOf(
  pattern`${MONEY}( \w+){0,3} ${GONE}`,
  pattern`\b(insufficient|enough|sufficient|out of|no|have any|negative) (\w+ ){0,3}${MONEY}`,
  pattern`\b(used|exhausted|depleted) (up )?(all|your) (of )?(your )?((?!\w+ly )\w+ ){0,2}${MONEY}`,
  /(requires?|needs?) more credits|credit limit (exceeded|reached)|add funds/,
  /arrear|good standing|overdue|past due|unpaid|delinquent|(past|outstanding) invoice/,
  /payment (has |was )?(failed|declined)|billing (hard limit|error|issue)/,
  /billing (\w+ ){0,4}(not active|not enabled|disabled|closed)|\btrial (\w+ )?(limit|quota|accounts)/,
  pattern`${PLAN} (has |is )?(expired|ended|inactive|lapsed|not active)`,
  /free (tier|trial) (\w+ ){0,5}exhausted|no (active|valid) (\w+ ){0,2}(subscription|plan)/,
  /insufficient user quota|(user|token) quota is not enough|free allocated quota/,
  /[余餘][额額]不足|欠费|充值|额度不足|令牌额度|(套餐|订阅).{0,4}(到期|过期)|残高|잔액/,
  /(saldo|créditos) insuficiente|(solde|crédits?) insuffisant|guthaben|недостаточно средств/,
)

/** OpenAI's words for an empty account. Some vendors borrow them for a throttle. */
export const UNPAID_QUOTA = /insufficient quota|exceeded your current quota|your plan and billing/

/** A ceiling on spending, which stays until someone raises it unless it runs on a schedule. */
export const SPEND_CAP = anyOf(
  /\b(spend(ing)?|billing|cost) (limit|cap)|\bkey limit exceeded|total limit/,
  near(/\bbudget\b(?! tokens)/, /exceeded|exhausted|reached|out of|\bover\b/),
)

/** The feature is only for those who pay. */
export const PAID_FEATURE = anyOf(
  /(extra usage|credits|subscription|paid plan|payment method) (is |are )?required/,
  /\b(requires?|needs?) (an? )?(\w+ ){0,2}(subscription|credits|paid|billing|extra usage)/,
  /only (available|accessible) (to|for|on|with) (\w+ )?(paid|pro|billed|paying)/,
  /from your extra usage|extra usage\. add more|upgrade to a paid account/,
)

/** Paying is offered as a remedy. Limits advertise too, so this counts only in their absence. */
export const PAY = anyOf(
  /payment (required|method)|\b(add|buy|purchase) (\w+ ){0,2}(credits?|balance|subscription)/,
  /\btop up|recharge|\bsubscribe\b|\bupgrade (to (\w+ )?(pro|plus|paid|max)|your (plan|account))/,
  /\bbilling\b|credit card/,
)
