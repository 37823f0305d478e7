import { describe, expect, test } from 'vitest'
import { NOON, read } from './stop-evidence.ts'

describe('each rule decides a case of its own', () => {
  test.each([
    ['transient', 'not-your-limit', '429 Throttled (not your usage limit)'],
    ['context', 'too-large', '429 Request too large on tokens per min: Limit 10, Requested 20'],
    ['context', 'too-large', 'The context window of this model was exceeded'],
    ['context', 'larger-than-allowance', '429 TPM: Limit 10, Requested 11'],
    ['limit', 'throttle', '429 TPM: Limit 10, Used 5, Requested 10'],
    ['billing', 'no-allowance', 'Quota exceeded, limit: 0. Retry in 9s.'],
    ['billing', 'no-allowance', '429 Your plan does not include this model'],
    ['limit', 'renews', '402 Out of credits. They will refresh next week.'],
    ['billing', 'no-funds', '429 Rate limited: insufficient balance'],
    ['billing', 'no-funds', 'Out of credits. Ask the owner to refill.'],
    ['billing', 'no-funds', '402 Insufficient credits (reset after 2m)'],
    ['billing', 'no-funds', '账户余额不足'],
    ['limit', 'periodic-allowance', '402 You went past the monthly spending cap. Buy credits.'],
    ['limit', 'quota-as-throttle', 'insufficient_quota, see https://help.aliyun.com/errors'],
    ['limit', 'quota-as-throttle', 'insufficient_quota. Retry in 20s.'],
    ['billing', 'unpaid-quota', '429 insufficient_quota'],
    ['billing', 'spend-cap', '429 The team is over budget'],
    ['billing', 'paid-feature', 'This model requires a subscription'],
    ['other', 'local-limit', 'Recursion limit reached'],
    ['limit', 'plan-allowance', '403 auth_error: usage limit reached. Upgrade your plan.'],
    ['transient', 'overload', '429 RateLimitError: the engine is overloaded'],
    ['limit', 'throttle', 'ThrottlingException. Add a payment method for more.'],
    ['limit', 'throttle', '请求过于频繁'],
    ['billing', 'status-402', 'HTTP 402'],
    ['limit', 'allowance', "You've hit your org's Zephyr 9.1 limit"],
    ['auth', 'bad-credentials', '400 The API key is invalid'],
    ['billing', 'pay', 'Please top up to go on'],
    ['other', 'bad-request', '500 Unsupported parameter: top_k'],
    ['auth', 'forbidden', 'AccessDeniedException'],
    ['auth', 'status-401', 'unexpected status 401'],
    ['auth', 'status-403', '403 No'],
    ['transient', 'status-408', '(408)'],
    ['context', 'status-413', '413 status code (no body)'],
    ['limit', 'status-429', 'exceeded retry limit, last status: 429'],
    ['other', 'status-4xx', '400 Found an error in 2 schemas; try again'],
    ['transient', 'status-5xx', 'Streaming failed: [503]'],
    ['other', 'invalid-request', 'Upstream failed: [invalid_request_error]'],
    ['transient', 'fault', 'read ECONNRESET'],
    ['limit', 'stated-reset', 'Nothing to route to. Try again in 60 seconds.'],
    ['transient', 'try-again', 'Something went wrong, please retry'],
    ['other', 'unrecognised', 'Failed on line 429 of request a-429-b'],
  ])('%s by %s: %s', (kind, rule, text) => {
    expect(read(text)).toMatchObject({ kind, rule })
  })
})

test('wrapping, escaping and colour hide nothing', () => {
  const body = { error: { message: 'You’ve hit your usage\nlimit. Try again in\n2 hours.' } }
  const nested = JSON.stringify({ message: JSON.stringify(body) }).replace('’', '\\u2019')
  expect(read(`\u001b[31mError\u001b[0m: ${nested}`)?.reset?.at).toBe(NOON + 7_200_000)
})

test('links and the names of fields are not evidence', () => {
  expect(read('Oops {"rate_limit": null} https://example.com/billing')?.kind).toBe('other')
})

test("the provider's id settles what its wording means", () => {
  expect(read('insufficient_quota', { provider: 'dashscope' })?.kind).toBe('limit')
  expect(read('insufficient_quota', { provider: 'openai' })?.kind).toBe('billing')
})

test('a status in the text counts when the response itself succeeded', () => {
  expect(read('[503] Nope', { status: 200 })?.kind).toBe('transient')
})

test('a cause at either end of a huge text is found', () => {
  const trace = '  at somewhere\n'.repeat(100_000)
  expect(read(`Rate limit reached\n${trace}`)?.kind).toBe('limit')
  expect(read(`${trace}Rate limit reached`)?.kind).toBe('limit')
})

describe("an agent's last message", () => {
  const kindOf = (text: string) => read(text, { channel: 'assistant' })?.kind

  test.each([
    ['limit', "You've hit your team's fortnightly limit · resets 4pm · /upgrade"],
    ['limit', '⎿ Zephyr weekly limit reached ∙ resets 4pm'],
    ['limit', 'Usage limit reached. Your limit will reset at 4pm.\n/upgrade for more.'],
    ['transient', 'API Error: 529 {"error":{"message":"I am overloaded"}}'],
    ['billing', 'Credit balance is too low'],
    ['auth', 'Login expired · Please run /login'],
    ['context', 'Prompt is too long'],
    ['other', 'API Error: 400 bad tool result'],
  ])('is a %s stop: %s', (kind, text) => expect(kindOf(text)).toBe(kind))

  test.each([
    '',
    'Done. Rate limit reached.',
    'Rate limit exceeded errors are retried.',
    'Recursion limit reached.',
    "You've used 90% of your weekly limit · resets 4pm",
    'Zephyr limit reached · now using Breeze',
    'Quota exceeded on the CI runner, so the build never started.',
    'Error: 429 was never handled. I added a retry.',
    'Error: cannot find module "left-pad"',
  ])('is not a stop: %s', (text) => expect(kindOf(text)).toBeUndefined())
})
