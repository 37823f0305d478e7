import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { expect, test } from 'vitest'
import { readWorkspace } from '../../adapters/node/index.ts'

test('a workspace is its branch and commit, for as long as its folder is there', async () => {
  const cwd = mkdtempSync(path.join(tmpdir(), 'workspace-'))
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@t', ...args], { cwd })
      .toString()
      .trim()
  expect(await readWorkspace(cwd)).toEqual({ branch: null, commit: null })
  git('init', '-qb', 'night/work')
  expect(await readWorkspace(cwd)).toEqual({ branch: 'night/work', commit: null })
  git('commit', '-q', '--allow-empty', '-m', 'One')
  git('checkout', '-q', '--detach')
  expect(await readWorkspace(cwd)).toEqual({ branch: null, commit: git('rev-parse', 'HEAD') })
  rmSync(cwd, { recursive: true })
  expect(await readWorkspace(cwd)).toBeNull()
})
