// A subscriber's side of the scripted provider: a dummy login, usage headers and the usage call.
import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:https'

const seconds = (ms) => Math.ceil(ms / 1000)

/** A reply whose headers say how much of the five-hour window is used, and whether it was paid for. */
export const using =
  ({ percent, resetsAt, paid = false }, reply) =>
  (response, request) => {
    const unified = 'anthropic-ratelimit-unified'
    const headers = {
      [`${unified}-status`]: paid ? 'rejected' : 'allowed',
      [`${unified}-reset`]: seconds(resetsAt),
      [`${unified}-representative-claim`]: 'five_hour',
      [`${unified}-5h-utilization`]: percent / 100,
      [`${unified}-5h-reset`]: seconds(resetsAt),
      ...(paid && {
        [`${unified}-overage-status`]: 'allowed',
        [`${unified}-overage-in-use`]: 'true',
      }),
      'x-codex-primary-used-percent': percent,
      'x-codex-primary-window-minutes': 300,
      'x-codex-primary-reset-at': seconds(resetsAt),
      'x-codex-credits-has-credits': String(paid),
      'x-codex-credits-unlimited': 'false',
    }
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, value)
    reply(response, request)
  }

const USAGE = {
  '/api/oauth/usage': ({ percent, resetsAt }) => ({
    five_hour: { utilization: percent, resets_at: new Date(resetsAt).toISOString() },
  }),
  '/backend-api/wham/usage': ({ percent, resetsAt, allowed = percent < 100 }) => ({
    plan_type: 'plus',
    account_id: 'dummy',
    user_id: 'dummy',
    rate_limit: {
      allowed,
      limit_reached: !allowed,
      primary_window: {
        used_percent: percent,
        limit_window_seconds: 18_000,
        reset_after_seconds: seconds(resetsAt - Date.now()),
        reset_at: seconds(resetsAt),
      },
    },
  }),
}

const token = (claims) =>
  [{ alg: 'none' }, claims, 'dummy']
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.')

const logins = (url) => {
  const ids = { chatgpt_plan_type: 'plus', chatgpt_account_id: 'dummy', chatgpt_user_id: 'dummy' }
  const jwt = token({ exp: seconds(Date.now()) + 86_400, 'https://api.openai.com/auth': ids })
  return {
    '.claude/settings.json': JSON.stringify({ env: { ANTHROPIC_BASE_URL: url } }),
    '.claude/.credentials.json': JSON.stringify({
      claudeAiOauth: {
        accessToken: 'sk-ant-oat01-dummy',
        expiresAt: Date.now() + 86_400_000,
        scopes: ['user:inference', 'user:profile'],
        subscriptionType: 'pro',
      },
    }),
    '.codex/config.toml': `openai_base_url = "${url}/v1"
chatgpt_base_url = "${url}/backend-api"
features.enable_request_compression = false`,
    '.codex/auth.json': JSON.stringify({
      auth_mode: 'chatgpt',
      last_refresh: new Date().toISOString(),
      tokens: { id_token: jwt, access_token: jwt, refresh_token: 'dummy', account_id: 'dummy' },
    }),
  }
}

/**
 * Logs a sandbox's user in to a plan. Assign `usage` to script the usage call, which fails while it
 * is null; `calls` counts them, and `paths` lists all that was asked for besides a model.
 */
export function subscribe(box) {
  const plan = { usage: null, calls: 0, paths: [] }
  const serve = (incoming, response) => {
    const { pathname } = new URL(incoming.url, 'http://provider')
    const answer = USAGE[pathname]
    plan.paths.push(pathname)
    if (answer) plan.calls++
    if (!answer || !plan.usage) return void response.writeHead(answer ? 429 : 404).end()
    response.writeHead(200, { 'content-type': 'application/json' })
    response.end(JSON.stringify(answer(plan.usage)))
  }

  // Claude Code's usage call ignores the base URL, so the provider is its proxy too.
  const [key, cert] = [`${box.home}/key.pem`, `${box.home}/cert.pem`]
  const name = ['-subj', '/CN=provider', '-addext', 'subjectAltName=DNS:api.anthropic.com']
  const made = ['-newkey', 'rsa:2048', '-nodes', '-keyout', key, '-out', cert]
  execFileSync('openssl', ['req', '-x509', ...made, ...name], { stdio: 'ignore' })
  const secure = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, serve)
  box.provider.other = serve
  box.provider.server.on('connect', (_, client) => {
    client.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n')
    secure.emit('connection', client)
  })

  box.write(logins(box.url))
  delete box.env.CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC
  Object.assign(box.env, { HTTPS_PROXY: box.url, NO_PROXY: '127.0.0.1', NODE_EXTRA_CA_CERTS: cert })
  return plan
}
