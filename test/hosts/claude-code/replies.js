// Refusals that Claude Code does not repeat by itself, so that a turn ends on the first.
const refuses = (status, type, message, headers) => (response) => {
  const final = { 'content-type': 'application/json', 'x-should-retry': 'false' }
  response.writeHead(status, { ...final, ...headers })
  response.end(JSON.stringify({ type: 'error', error: { type, message } }))
}

/** A limit that lasts some seconds from its first refusal. `resetsAt` then says until when. */
const lasting = (seconds, refusal) =>
  function reply(response) {
    reply.resetsAt ??= (Math.ceil(Date.now() / 1000) + seconds) * 1000
    refusal(reply.resetsAt)(response)
  }

export const planLimit = (claim, seconds) =>
  lasting(seconds, (resetsAt) =>
    refuses(429, 'rate_limit_error', 'The usage limit has been reached', {
      'anthropic-ratelimit-unified-status': 'rejected',
      'anthropic-ratelimit-unified-reset': resetsAt / 1000,
      'anthropic-ratelimit-unified-representative-claim': claim,
    }),
  )

export const keyLimit = (seconds) =>
  lasting(seconds, (resetsAt) => {
    const time = new Date(resetsAt).toISOString().replace('.000', '')
    return refuses(429, 'rate_limit_error', `Rate limit exceeded. Your limit resets at ${time}`)
  })

export const overloaded = () => refuses(529, 'overloaded_error', 'Overloaded')
