import { anyOf, pattern } from '../../pattern.ts'

const MONEY = /balance|credits?|funds|wallet/
const GONE = /too low|insufficient|not enough|depleted|exhausted|used up|negative|empty|run out/

/** The plan never had any of what was asked for, so a stated wait would change nothing. */
export const NO_ALLOWANCE = anyOf(
  /\blimit: 0(?![\d.])/,
  /usage not included|not (included|available) (in|on|with|for) (your|the) (\w+ ){0,2}(plan|tier)/,
)

/** The account has no money, or a grant that does not renew is spent. */
export const NO_FUNDS = anyOf(
  pattern`\b${MONEY}( \w+){0,3} ${GONE}`,
  pattern`\b(insufficient|not enough|out of|no|negative|more) (\w+ ){0,2}${MONEY}\b(?! or try)(?! to keep)`,
  pattern`\b(used|exhausted|depleted) (up )?(all|your) (of )?(your )?(\w+ ){0,2}${MONEY}`,
  /credit limit (exceeded|reached)|(doesn't|does not|don't|do not) have (any|enough|sufficient) /,
  /arrearage|good standing|overdue|past due|unpaid|(past|outstanding) invoice|payment (has )?failed/,
  /billing (hard limit|error|issue)|billing (\w+ ){0,3}(not active|not enabled|disabled|closed)/,
  /\b(subscription|plan|trial|package) (has |is )?(expired|ended|inactive|lapsed)/,
  /\btrial (\w+ ){0,2}(limit|quota|accounts)|free (tier|trial) (\w+ ){0,5}exhausted/,
  /no active (\w+ )?(subscription|plan)|insufficient user quota|free allocated quota/,
  /余额不足|餘額不足|欠费|充值|额度不足|(套餐|订阅).{0,4}(到期|过期)|残高|잔액/,
  /saldo insuficiente|(solde|crédits?) insuffisant|guthaben|недостаточно средств/,
)

/** OpenAI's words for an empty account. Some vendors borrow them for a throttle. */
export const UNPAID_QUOTA = /insufficient quota|check your plan and billing/

/** A ceiling on spending, which stays until someone raises it unless it runs on a schedule. */
export const SPEND_CAP = anyOf(
  /\bspend(ing)? (limit|cap)|\bkey limit exceeded|total limit/,
  /budget (has been |is )?(exceeded|exhausted|limit)|(exceeded|out of|over|max) budget/,
)

/** The feature is only for those who pay. */
export const PAID_FEATURE = anyOf(
  /(extra usage|credits|subscription|paid plan|payment method) (is |are )?required/,
  /\b(requires?|needs?) (an? )?(\w+ ){0,2}(subscription|credits|paid|billing|extra usage)/,
  /only (available|accessible) (to|for|on|with) (\w+ )?(paid|pro|billed|paying)/,
)

/** Paying is offered as a remedy. Limits advertise too, so this counts only in their absence. */
export const PAY = anyOf(
  /payment (required|method)|\b(add|buy|purchase) (\w+ ){0,2}(credits?|funds|balance)/,
  /\btop up|recharge|\bsubscribe\b|\bupgrade (to (\w+ )?(pro|plus|paid|max)|your (plan|account))/,
  /\bbilling\b/,
)
