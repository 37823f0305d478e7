// One record for each host. To support another, add its file and its record here.
import { claude } from './claude.ts'
import { codex } from './codex.ts'
import type { Host } from './host.ts'
import { opencode } from './opencode.ts'
import { pi } from './pi.ts'

export const HOSTS: readonly Host[] = [claude, codex, opencode, pi]
