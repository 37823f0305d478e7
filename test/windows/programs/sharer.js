// Writes, reads and claims in the machine's shared folder, against a rival that does the same.
import { existsSync, writeFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { sharedFolder } from '../../../adapters/node/index.ts'

const [name, rival] = process.argv.slice(2)

const share = async () => {
  const { store, claim } = sharedFolder()
  const won = []
  writeFileSync(name, '')
  while (!existsSync(rival)) await sleep(5)
  for (let round = 0; round < 100; round++) {
    await store.write('both', name.repeat(50_000))
    const text = await store.read('both')
    if (![name, rival].some((each) => text === each.repeat(50_000))) throw new Error('a torn read')
    await store.write(name, '1')
    await store.read(rival)
    await store.remove(name)
    if (await claim(`round ${round}`)) won.push(round)
  }
  console.log(JSON.stringify(won))
}
void share()
