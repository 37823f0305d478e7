// A model provider on loopback that plays scripted replies and records what it is asked.
import { createServer } from 'node:http'
import { buffer } from 'node:stream/consumers'

const chunk = (delta, finish = null) => ({
  id: 'reply',
  choices: [{ index: 0, delta, finish_reason: finish }],
  ...(finish && { usage: { prompt_tokens: 10, completion_tokens: 2 } }),
})

const streamed = (delta, finish) => ({
  events: [chunk({ role: 'assistant', ...delta }), chunk({}, finish), '[DONE]'],
})

export const says = (content, finish = 'stop') => streamed({ content }, finish)

export const calls = (name, input) => {
  const call = { name, arguments: JSON.stringify(input) }
  const id = `call-${name}`
  return streamed(
    { tool_calls: [{ index: 0, id, type: 'function', function: call }] },
    'tool_calls',
  )
}

export const fails = (status, message, headers = {}) => ({
  status,
  headers,
  body: { error: { message } },
})

/** A rate limit, with a `retry-after` if seconds are given. */
export const limited = (seconds) =>
  fails(429, 'Rate limit reached', seconds === undefined ? {} : { 'retry-after': String(seconds) })

const half = [chunk({ role: 'assistant', content: 'half' })]
export const breaksOff = { events: half }
export const hangs = { events: half, open: true }
export const disconnects = { dead: true }

/** Plays `replies` in order, and then the last one for ever. A function is given the request. */
export async function startProvider(replies) {
  const requests = []
  const server = createServer(async (incoming, response) => {
    const text = String(await buffer(incoming))
    const request = { at: Date.now(), path: incoming.url, text }
    const next = replies[Math.min(requests.length, replies.length - 1)]
    requests.push(request)
    const { status = 200, headers, body, events, open, dead } = next.call?.(null, request) ?? next
    if (dead) return response.destroy()

    const type = events ? 'text/event-stream' : 'application/json'
    response.writeHead(status, { 'content-type': type, ...headers })
    if (body) response.write(JSON.stringify(body))
    for (const event of events ?? [])
      response.write(`data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`)
    if (!open) response.end()
  })
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve))
  return {
    requests,
    url: `http://127.0.0.1:${server.address().port}`,
    close: () => server.close().closeAllConnections(),
  }
}
