// Runs every *.bench.js here, or those named: `npm run bench -- pi`. Each prints its own rows.
import { readdirSync } from 'node:fs'

const wanted = process.argv.slice(2)
const names = readdirSync(new URL('.', import.meta.url))
  .filter((file) => file.endsWith('.bench.js'))
  .map((file) => file.replace('.bench.js', ''))

for (const name of names.filter((name) => wanted.length === 0 || wanted.includes(name))) {
  console.log(`\n${name}`)
  await import(`./${name}.bench.js`)
}
