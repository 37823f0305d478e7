import { near, pattern, wording } from '../../pattern.ts'

const MONEY = /(balance|credits?|funds|wallet|points)\b/
const GONE = /too low|insufficient|not enough|depleted|exhausted|used up|negative|empty|run out/
const LACKING = /insufficient|enough|sufficient|out of|no|have any|negative/
const LAPSED = /expired|ended|discontinued|inactive|lapsed|not active/
const PLAN = /(subscription|plan|tier|seat|trial|promotion|package|membership|licen[sc]e)\b/

/** The plan never had any of what was asked for, so a stated wait would change nothing. */
export const NO_ALLOWANCE = wording(
  /limit(: | is set to \$)0(?!\.?\d)|usage not included|allocation has been disabled/,
  pattern`${PLAN} (\w+ )?(does not|doesn't|not) (yet )?(include|support|allow|cover|have access)`,
  pattern`not (available|supported) (in|on|with|for) (your|the) (\w+ ){0,3}${PLAN}`,
  /not included in your|free (plan|tier|account)s? (users )?(can only use|do not|cannot)/,
  /套餐.{0,6}(未开放|不支持|不包含)/,
)

/** The account has no money, or a grant that does not renew is spent. */
export const NO_FUNDS = wording(
  pattern`${MONEY}( \w+){0,3} ${GONE}`,
  pattern`${LACKING} (\w+ ){0,3}${MONEY}(?! (were|will))`,
  // Daily or monthly credits are an allowance.
  pattern`(used|exhausted|depleted) (up )?(all|your) (of )?(your )?((?!\w+ly )\w+ ){0,2}${MONEY}`,
  /(requires?|needs?) more credits|credit limit (exceeded|reached)/,
  /add funds|check your (account )?balance/,
  /account (\S+ ){0,2}(is|has been) (suspended|not active)(?!.{0,40}(violat|abuse|terms))/,
  /arrear|good standing|overdue|past due|unpaid|delinquent|(past|outstanding) invoice/,
  /payment (has |was )?(failed|declined)|billing (hard limit|error|issue)/,
  /billing (\w+ ){0,4}(not active|not enabled|disabled|closed)/,
  /trial (\w+ )?(limit|quota|accounts)/,
  pattern`${PLAN} (for (\S+ ){1,2})?(has |is )?(been )?${LAPSED}`,
  /free (tier|trial) (\w+ ){0,5}exhausted|no (active|valid) (\w+ ){0,2}(subscription|plan)/,
  /insufficient user quota|(user|token) quota is not enough|org\w* is out of usage/,
  /[余餘][额額]不足|欠费|扣费|[请需]充值|额度不足|试用额度|令牌额度/,
  /(套餐|订阅).{0,4}(到期|过期)|残高|잔액/,
  /(saldo|cr.ditos) insuficiente|(solde|cr.dits?) insuffisant|guthaben/,
  /недостаточно средств/,
)

/** OpenAI's words for an empty account. Some vendors borrow them for a throttle. */
export const UNPAID_QUOTA = /insufficient quota|exceeded your current quota|your plan and billing/

/** A ceiling on spending, which stays until someone raises it unless it runs on a schedule. */
export const SPEND_CAP = wording(
  /(spend(ing)?|billing|cost) (limit|cap)|key limit exceeded|total limit/,
  near(
    /budget\b(?<!(iteration|thinking|retry|reached maximum) budget)(?! tokens)/,
    /exceeded|exhausted|reached|out of|\b(over|hit)\b/,
  ),
)

/** The feature is only for those who pay. */
export const PAID_FEATURE = wording(
  /(extra usage|credits|subscription|paid plan|payment method) (is |are )?required/,
  /(requires?|needs?) (an? )?(\w+ ){0,2}(subscription|credits|paid|billing|extra usage)/,
  /only (available|accessible) (to|for|on|with) (\w+ )?(paid|pro|billed|paying)/,
  /from your extra usage|extra usage\. add more/,
  /not subscribed|invalid subscription(?! key)|have a valid (\w+ ){0,2}subscription|upgrade to a paid account|to use [^.]{0,50}, upgrade/,
)

/** Paying is offered as a remedy. Limits advertise too, so this counts only in their absence. */
export const PAY = wording(
  /payment (required|method)|(add|buy|purchase) (\w+ ){0,2}(credits?|balance|subscription)/,
  /top up|recharge|reload your|subscribe\b/,
  /upgrade (to (\w+ )?(pro|plus|paid|max)|your (plan|account))/,
  /billing\b(?! service)|credit card/,
)
