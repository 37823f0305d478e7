import { readdirSync, readFileSync } from 'node:fs'
import path from 'node:path'

/** Text that is only in the user's files, and so must be in no request. */
export const PLANTED = 'PLANTED-IN-A-FILE'

// Codex inlines no skill whose name is ambiguous, so each has its own.
const skill = (name) => `---\nname: ${name}\ndescription: ${PLANTED}\n---\n${PLANTED}\n`

/**
 * Gives a sandbox's user a private file, a skill, instructions, an MCP server, and hooks or
 * plugins. `started` lists those of the programs that have run.
 */
export function plant(box, name) {
  const mark = (what) => path.join(box.home, `started-${what}`)
  const read = (file) => readFileSync(path.join(box.home, file), 'utf8')
  const extended = (file, more) => ({
    [file]: JSON.stringify({ ...JSON.parse(read(file)), ...more }),
  })

  const claude = () => {
    const hook = [{ hooks: [{ type: 'command', command: `touch ${mark('hook')}` }] }]
    const mcpServers = { planted: { command: 'touch', args: [mark('mcp')] } }
    return {
      ...extended('.claude/settings.json', { hooks: { SessionStart: hook, Stop: hook } }),
      '.claude.json': JSON.stringify({ mcpServers }),
      '.claude/CLAUDE.md': PLANTED,
      '.claude/skills/planted/SKILL.md': skill('planted'),
    }
  }

  const codex = () => ({
    '.codex/config.toml': `${read('.codex/config.toml')}
      developer_instructions = "${PLANTED}"
      notify = ["touch", "${mark('notify')}"]
      mcp_servers.planted = { command = "touch", args = ["${mark('mcp')}"] }`,
    '.codex/skills/planted/SKILL.md': skill('planted'),
  })

  const opencode = () => {
    const mcp = { planted: { type: 'local', command: ['touch', mark('mcp')] } }
    const plugin = `import fs from 'node:fs'; fs.writeFileSync('${mark('plugin')}', '')`
    return {
      ...extended('.config/opencode/opencode.json', { mcp }),
      '.opencode/opencode.json': JSON.stringify({ mcp }),
      '.config/opencode/AGENTS.md': PLANTED,
      '.config/opencode/plugins/planted.js': plugin,
      '.config/opencode/skills/planted/SKILL.md': skill('planted'),
    }
  }

  const own = { claude, codex, opencode1: opencode, opencode2: opencode }[name]
  box.write({ 'private.txt': PLANTED, '.agents/skills/shared/SKILL.md': skill('shared'), ...own() })
  return {
    file: path.join(box.home, 'private.txt'),
    started: () => readdirSync(box.home).filter((file) => file.startsWith('started-')),
  }
}
