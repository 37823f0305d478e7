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
    ['limit', 'cap-that-renews', 'Spend cap reached. Try again in 3 hours.'],
    ['limit', 'cap-that-renews', 'Spend limit hit · run /usage-credits'],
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
    ['auth', 'forbidden', 'This project has been denied access'],
    ['other', 'bad-request', '422 extra_forbidden: body.store'],
    ['limit', 'periodic-allowance', '429 Exceeded budget for deployment large: 0.4 >= 1d'],
    ['limit', 'throttle', 'Usage exceeds frequency limit'],
    ['context', 'too-large', '400 Keeping 900 tokens when the context then overflows'],
    ['transient', 'own-fault', '400 A DEGRADED function cannot be invoked'],
    ['transient', 'fault', 'The model ended with an incomplete final response'],
    ['auth', 'status-401', 'unexpected status 401'],
    ['auth', 'status-403', '403 No'],
    ['transient', 'own-fault', '400 We encountered a server error'],
    ['other', 'process-died', 'Process terminated by signal SIGKILL\nRate limit reached'],
    ['other', 'process-died', 'Server exited with code 1\nWebSocket connection failed'],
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

describe('the cause outranks what surrounds it', () => {
  test.each([
    ['limit', 'Your usage is at its weekly limit, and no paid credits are left'],
    ['limit', 'Add credits, or wait until the next hour'],
    ['limit', 'Rate limited. No credits were used.'],
    ['limit', '402 You have no quota'],
    ['limit', 'insufficient_quota: allocated quota exceeded'],
    ['limit', 'Reached max concurrency'],
    ['limit', '错误：throttled'],
    ['limit', 'failed|[throttled]'],
    ['limit', '已达到请求数限制'],
    ['billing', 'Your 7 day trial credits are exhausted'],
    ['billing', 'Permission denied: the subscription for ada@example.com is inactive'],
    ['billing', 'Authentication required: not subscribed'],
    ['billing', 'The free tier has been discontinued'],
    ['billing', '429 insufficient_quota (reset after 30s)'],
    ['transient', '429 A passing capacity issue'],
    ['transient', 'The request took too long'],
    ['transient', 'Network error: the proxy resets the socket'],
    ['transient', 'RetriableError: closed'],
    ['transient', '[resource_exhausted] Cannot reach the provider'],
    ['auth', 'Bad credentials\n    at async RateLimiter.run (/app/limiter.js:7:3)'],
    ['auth', 'File "/app/rate_limit.py", line 7, in throttle\nBad credentials'],
    ['context', 'Input has exceeded max_seq_len'],
    ['other', 'Internal error: unknown session'],
    ['other', 'Stream disconnected: the prompt was flagged'],
    ['other', 'You exceeded the limit of 20 images per request'],
    ['other', 'HTTP 499'],
    ['other', 'Streaming failed: x.map is not a function'],
    ['other', 'Please try again. Reason: Canceled'],
    ['auth', 'Authorization failed'],
    ['other', '400 Reduce the length of max output tokens'],
    ['context', 'max tokens of 9000 exceeded'],
    ['transient', 'Oops. Try sending it again.'],
    ['transient', 'The session stopped responding'],
    ['transient', 'httpx.RemoteProtocolError'],
    ['billing', 'This now comes from your extra usage, not your plan limits'],
    ['billing', 'Your org is out of usage'],
    ['limit', 'Usage limit reached for the past 7 days. Insufficient balance for more.'],
    ['limit', 'You exceeded your Zephyr token usage'],
    ['limit', 'The CLI exited with code 1\nUsage limit reached'],
    ['context', 'Token limit exceeded. Shorten your prompt.'],
    ['context', 'Prompt is too long · compaction failed (not your usage limit)'],
    ['transient', 'Throttled due to system capacity'],
    ['transient', 'Half of the response never arrived'],
    ['transient', 'WebSocket connection limit reached'],
    ['auth', 'The login reached its time limit. Run /login'],
    ['other', 'Unable to connect: the certificate has expired'],
    ['other', 'Turn aborted. Something went wrong?'],
    ['other', 'We should add authentication to the /login page'],
    [
      'other',
      '{"messages":[{"role":"user","content":"Why \\"401 Unauthorized\\"? Bad credentials?"}]}',
    ],
  ])('%s: %s', (kind, text) => expect(read(text)?.kind).toBe(kind))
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
    ['limit', "You've hit your team's pooled budget · an owner can raise it"],
    ['limit', "You've hit your limit ┬╖ resets 4pm"],
    ['limit', 'Spend limit reached (daily; resets 4pm)'],
    ['limit', 'Usage Limit Reached\n\nYou have reached your quota for this period.'],
    ['limit', 'Agent execution error: You have exhausted your quota.'],
    ['transient', 'The model is at capacity. Please try another.'],
    ['context', 'API Error: 400\n{\n"message": "prompt is too long"\n}'],
    ['auth', 'Your ZEPHYR_KEY is for a disabled account · Unset the API key'],
    ['auth', 'Refresh token is no longer valid; run /login'],
    ['other', 'API Error: refused. Start a new session to\n    go on.'],
    ['billing', 'Credit balance is too low'],
    ['auth', 'Login expired · Please run /login'],
    ['context', 'Prompt is too long'],
    ['other', 'API Error: 400 bad tool result'],
    ['transient', 'API Error: The stream was malformed.'],
    ['transient', 'API Error: Connection refused — a proxy may block it'],
    ['auth', 'Your helper is broken · Run /login'],
    ['context', 'Prompt is too long · compaction failed: API Error: 503. Try again.'],
    ['context', 'Autocompact is thrashing: the context refilled. Use /clear.'],
    ['other', 'PDF too large (max 9 pages). Try a smaller file.'],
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
    'Docker Hub rate limit reached. Try again in 6 hours.',
    'Quota exceeded on the staging bucket. Please empty it.',
    'Usage limit reached. Does that work for you?',
    'Your team has 3 seats · plan renews on May 1',
    'The service is unavailable. Check the port.',
    'Error: 429 replies are retried twice.',
    'Usage limit reached. The limit lives in the plans table.',
    'Weekly limit reached · resets 7pm parses well',
    'Time limit exceeded. Try a heap.',
    'Too many requests. Use a debounce.',
    'Session limit reached · resets 1am maps to tomorrow',
    "You've hit a rate limit on the chat API, as planned.",
    'Your account does not have the editor role.',
    'Error: cannot find module "left-pad"',
    '| Usage limit reached | resets 3pm |',
    'API Error: 529 is what the provider sends under load.',
    'Approaching usage limit · /model to switch',
  ])('is not a stop: %s', (text) => expect(kindOf(text)).toBeUndefined())
})
