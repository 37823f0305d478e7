// Paths are from the project's root. For one folder: npm run test:mutation -- -m 'core/turn/*.ts'
export default {
  mutate: ['core/{resume,quota,turn,handover,recap}/**/*.ts'],
  thresholds: { high: 95, low: 90, break: 95 },
  testRunner: 'vitest',
  // Stryker knows which tests reach a mutant, so vitest need not trace imports for each one.
  vitest: { configFile: 'test/mutation/vitest.config.js', related: false },
  concurrency: 2,
  // A timeout counts as a kill, so a busy machine must not cause one.
  timeoutMS: 20_000,
  reporters: ['progress', 'clear-text', 'html', 'json'],
  clearTextReporter: { reportTests: false, reportMutants: false },
  htmlReporter: { fileName: 'coverage/mutation.html' },
  jsonReporter: { fileName: 'coverage/mutation.json' },
  incrementalFile: 'coverage/mutation-incremental.json',
  tempDirName: 'coverage/stryker',
  ignorePatterns: ['dist', 'coverage', 'test/hosts'],
}
