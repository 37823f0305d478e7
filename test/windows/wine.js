// A fresh Windows under Wine, with Node's Windows build and stand-in CLIs behind npm's own shims.
import { execFileSync, spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import cmdShim from 'cmd-shim'
import { bundle } from '../../scripts/bundle.js'
import { root } from '../../scripts/project.js'

export const onDrive = (file) => `Z:${file.replaceAll('/', '\\')}`
export const BIN = onDrive(path.join(root, 'adapters/terminal/dist/turnkeeper.cjs'))

function windowsNode() {
  if (process.env.WINDOWS_NODE) return path.resolve(process.env.WINDOWS_NODE)
  const folder = path.join(root, 'node_modules/.cache/windows-node')
  const node = path.join(folder, 'node.exe')
  const build = ['--platform', 'win-64', '-c', 'conda-forge', 'nodejs=20.20']
  if (!fs.existsSync(node))
    execFileSync('micromamba', ['create', '-y', '-q', '-p', folder, ...build])
  return node
}

export async function openWindows() {
  if (spawnSync('wine', ['--version']).error) throw new Error('Install Wine: apt-get install wine')
  const node = windowsNode()
  const top = fs.mkdtempSync(path.join(tmpdir(), 'turnkeeper-wine-'))
  const bin = path.join(top, 'npm (global)')
  const env = {
    PATH: process.env.PATH,
    HOME: top,
    USER: 'user',
    LANG: 'C.UTF-8',
    WINEPREFIX: path.join(top, 'prefix'),
    WINEPATH: [bin, path.dirname(node)].map(onDrive).join(';'),
    WINEDEBUG: '-all',
    // Or Wine offers to download .NET and a browser.
    WINEDLLOVERRIDES: 'mscoree,mshtml=',
  }
  const quietly = { env, stdio: 'ignore' }
  fs.mkdirSync(env.WINEPREFIX)
  execFileSync('wineserver', ['--persistent'], quietly)
  execFileSync('wine', ['winecfg', '-v', 'win10'], quietly)

  const outdir = path.join(bin, 'node_modules')
  const entryPoints = [path.join(root, 'test/windows/programs/*.js')]
  await bundle({ entryPoints, outdir, format: 'cjs' })
  for (const file of fs.readdirSync(outdir))
    await cmdShim(path.join(outdir, file), path.join(bin, path.parse(file).name))

  /** A working folder, and the means to run Node in it. */
  const project = (files = {}, variables = {}) => {
    const cwd = fs.mkdtempSync(path.join(top, 'project '))
    const at = (name) => path.join(cwd, name)
    const read = (name) => (fs.existsSync(at(name)) ? fs.readFileSync(at(name), 'utf8') : '')
    for (const [name, text] of Object.entries(files)) fs.writeFileSync(at(name), text)
    let runs = 0
    return {
      cwd,
      read,
      calls: () => read('calls').split('\n').filter(Boolean).map(JSON.parse),
      // Node under Wine cannot use a Unix pipe, so its streams are files.
      node: async (...args) => {
        const names = ['in', 'out', 'err'].map((name) => `${name}${runs}`)
        runs += 1
        const stdio = names.map((name) => fs.openSync(at(name), 'w+'))
        const [code] = await once(
          spawn('wine', [node, ...args], { cwd, env: { ...env, ...variables }, stdio }),
          'exit',
        )
        stdio.forEach((each) => fs.closeSync(each))
        return { code, out: read(names[1]), err: read(names[2]) }
      },
      /** In a terminal, which Wine makes a console of. What is written to its input is typed. */
      inConsole: (...args) => {
        const line = ['exec wine', ...[node, ...args].map((word) => `'${word}'`)].join(' ')
        const stdio = ['pipe', 'ignore', 'ignore']
        return spawn('script', ['-qefc', line, 'screen'], { cwd, env, stdio })
      },
    }
  }

  return {
    project,
    program: (name) => onDrive(path.join(outdir, `${name}.js`)),
    profile: path.join(env.WINEPREFIX, 'drive_c/users/user'),
    close: () => {
      // Only the processes of this prefix.
      spawnSync('wineserver', ['--kill'], quietly)
      spawnSync('wineserver', ['--wait'], quietly)
      fs.rmSync(top, { recursive: true })
    },
  }
}
