// Runs in an empty network namespace, and gives it one way out: a loopback port that leads to the
// test's provider, on the Unix socket named by the argument. Prints the port.
import { execFileSync } from 'node:child_process'
import { connect, createServer } from 'node:net'
import { pipeline } from 'node:stream'

execFileSync('ip', ['link', 'set', 'lo', 'up'])

const server = createServer((client) =>
  pipeline(client, connect(process.argv[2]), client, () => {}),
)
server.listen(0, '127.0.0.1', () => console.log(server.address().port))

process.stdin.on('end', () => process.exit()).resume()
