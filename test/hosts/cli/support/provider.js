import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { buffer } from 'node:stream/consumers'

const stream = (response, events) => {
  response.writeHead(200, { 'content-type': 'text/event-stream' })
  response.end(events.map((e) => `event: ${e.type}\ndata: ${JSON.stringify(e)}\n\n`).join(''))
}

const usage = { input_tokens: 120, output_tokens: 25 }

const anthropicEvents = (model, content_block, delta, stop_reason) => [
  {
    type: 'message_start',
    message: {
      id: `msg_${randomUUID()}`,
      type: 'message',
      role: 'assistant',
      model,
      content: [],
      usage,
    },
  },
  { type: 'content_block_start', index: 0, content_block },
  { type: 'content_block_delta', index: 0, delta },
  { type: 'content_block_stop', index: 0 },
  { type: 'message_delta', delta: { stop_reason }, usage },
  { type: 'message_stop' },
]

const openaiEvents = (item) => [
  { type: 'response.created', response: { id: 'resp_1' } },
  { type: 'response.output_item.done', item },
  {
    type: 'response.completed',
    response: { id: 'resp_1', usage: { ...usage, total_tokens: 145 } },
  },
]

const fail = (response, status, error, headers = {}) => {
  response.writeHead(status, { 'content-type': 'application/json', ...headers })
  response.end(JSON.stringify({ type: 'error', error }))
}

// A reply is a function of the response and the recorded request.

export const says =
  (text) =>
  (response, { api, json }) => {
    const item = { type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] }
    if (api === 'openai') return stream(response, openaiEvents(item))
    const delta = { type: 'text_delta', text }
    stream(response, anthropicEvents(json.model, { type: 'text', text: '' }, delta, 'end_turn'))
  }

/** Calls the CLI's shell tool. */
export const runs =
  (command) =>
  (response, { api, json, tools }) => {
    const id = `call_${randomUUID()}`
    if (api === 'openai') {
      const call = { name: 'exec_command', arguments: JSON.stringify({ cmd: command }) }
      return stream(response, openaiEvents({ type: 'function_call', call_id: id, ...call }))
    }
    const { name } = tools.find((tool) => /^(bash|shell)$/i.test(tool.name))
    const block = { type: 'tool_use', id, name, input: {} }
    const input = JSON.stringify({ command, description: 'Run it' })
    const delta = { type: 'input_json_delta', partial_json: input }
    stream(response, anthropicEvents(json.model, block, delta, 'tool_use'))
  }

/** Calls a tool, in Anthropic's format. */
export const calls =
  (name, input) =>
  (response, { json }) => {
    const block = { type: 'tool_use', id: `call_${randomUUID()}`, name, input: {} }
    const delta = { type: 'input_json_delta', partial_json: JSON.stringify(input) }
    stream(response, anthropicEvents(json.model, block, delta, 'tool_use'))
  }

/** Has Claude Code start a subagent, and wait for it. */
export const delegates = (prompt) =>
  calls('Agent', { description: 'Do it', prompt, run_in_background: false })

export const hangs = () => () => {}

export const lacksModel = () => (response) =>
  fail(response, 404, { type: 'not_found_error', message: 'model: not found' })

export const rejectsKey = () => (response) =>
  fail(response, 401, { type: 'authentication_error', message: 'invalid x-api-key' })

/** A plan's five-hour window is used up until `resetsAt`, in epoch milliseconds. */
export const limited =
  (resetsAt) =>
  (response, { api }) => {
    const reset = Math.ceil(resetsAt / 1000)
    const message = 'The usage limit has been reached'
    if (api === 'anthropic') {
      const headers = {
        'retry-after': Math.max(1, Math.ceil(reset - Date.now() / 1000)),
        'anthropic-ratelimit-unified-status': 'rejected',
        'anthropic-ratelimit-unified-reset': reset,
        'anthropic-ratelimit-unified-representative-claim': 'five_hour',
      }
      return fail(response, 429, { type: 'rate_limit_error', message }, headers)
    }
    const error = { type: 'usage_limit_reached', message, plan_type: 'plus', resets_at: reset }
    fail(response, 429, error, {
      'x-codex-primary-used-percent': 100,
      'x-codex-primary-window-minutes': 300,
      'x-codex-primary-reset-at': reset,
    })
  }

/** A limit whose reset is only in its body, which OpenCode does not wait for by itself. */
export const planSpent = (resetsAt) => (response) => {
  const error = { type: 'usage_limit_reached', message: 'The usage limit has been reached' }
  // The header hurries the retries that OpenCode 1.x makes first.
  fail(response, 429, { ...error, resets_at: Math.ceil(resetsAt / 1000) }, { 'retry-after-ms': 10 })
}

/** A throttle that OpenCode sleeps through by itself. */
export const throttled = (seconds) => (response) =>
  fail(
    response,
    429,
    { type: 'rate_limit_error', message: 'Rate limited' },
    { 'retry-after': seconds },
  )

export const outOfCredit = () => (response) =>
  fail(response, 400, {
    type: 'invalid_request_error',
    message: 'Your credit balance is too low to access the API.',
  })

/** Each reply once, and then the last one for ever. */
export const inTurn =
  (...replies) =>
  (response, request) =>
    (replies.length > 1 ? replies.shift() : replies[0])(response, request)

const APIS = { messages: 'anthropic', responses: 'openai' }

/** Serves the Anthropic and OpenAI APIs on a Unix socket. Assign `reply` to script it. */
export async function startProvider(socket) {
  const provider = { requests: [], reply: says('Done.') }

  const server = createServer(async (incoming, response) => {
    const { pathname: path } = new URL(incoming.url, 'http://provider')
    const api = APIS[path.split('/').at(-1)]
    const body = await buffer(incoming).catch(() => null)
    if (!api && provider.other) return provider.other(incoming, response)
    if (!api || !body || incoming.method !== 'POST') return void response.writeHead(404).end()

    const text = body.toString()
    const json = JSON.parse(text)
    // Codex may declare tools inside its input.
    const tools = [json, ...(json.input ?? [])].flatMap((part) => part.tools ?? [])
    const request = { api, path, headers: incoming.headers, bytes: body.length, text, json, tools }
    provider.requests.push(request)
    provider.reply(response, request)
  })
  // Codex tries a WebSocket first, and takes this answer as the cue to use HTTP.
  server.on('upgrade', (_, client) => {
    // It may have left already, and the server no longer handles this socket's errors.
    client.on('error', () => {}).end('HTTP/1.1 426 Upgrade Required\r\n\r\n')
  })
  await once(server.listen(socket), 'listening')

  provider.server = server
  provider.close = () => {
    server.close()
    server.closeAllConnections()
  }
  return provider
}
