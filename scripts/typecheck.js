import { inAdapters, tsc } from './project.js'

for (const project of ['core', '.', ...inAdapters('tsconfig.json')]) tsc('-p', project, '--noEmit')
