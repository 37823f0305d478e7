import js from '@eslint/js'
import { defineConfig, globalIgnores } from 'eslint/config'
import globals from 'globals'
import ts from 'typescript-eslint'

const FP = String.raw`fp-ts/lib/(function|Option|Either)\.js$|io-ts$`
const indexOf = (folders) => String.raw`(\.\./)+(${folders})/index\.ts$`
const LIBRARY = String.raw`(\.\./)+(core/public|ports/public|ports/host)\.ts$`
const LAYERS = 'core|ports|adapters|node|agent-cli|pi|paseo|codex|terminal|claude-code|opencode'

/** Paths that stay inside the importing layer. */
const LOCAL = String.raw`(\./|(\.\./)+(?!(${LAYERS})/))(?!.*\.\./)`

/** Any package, except the forms of fp-ts that throw under Node. */
const PACKAGES = String.raw`(?!fp-ts)[@a-z]|fp-ts/lib/\w+\.js$`

const HOSTS = 'adapters/{pi,paseo,codex,terminal,claude-code,opencode}'

/**
 * What each layer may import. Imports point one way: hosts -> agent-cli -> node -> ports -> core.
 * Adapters get only public entries, so that an outsider can build whatever we can.
 */
const imports = {
  core: [LOCAL, FP],
  ports: [
    LOCAL,
    FP,
    String.raw`fp-ts/lib/TaskEither\.js$`,
    'tinyqueue$',
    String.raw`(\.\./)+core/(index|host)\.ts$`,
  ],
  'adapters/node': [LOCAL, PACKAGES, LIBRARY],
  // Its folders for these CLIs have the names of hosts.
  'adapters/agent-cli': [
    LOCAL,
    String.raw`\.\./(codex|opencode)/[\w-]+\.ts$`,
    PACKAGES,
    LIBRARY,
    indexOf('node'),
  ],
  [HOSTS]: [LOCAL, PACKAGES, LIBRARY, indexOf('node|agent-cli')],
}

const PHASE = {
  selector: `:matches(Identifier[name=/^[pP]hase$/], Literal[value='phase'])`,
  message: 'Hosts decide nothing: read `standing` or `wait`, not the phase.',
}

const layerRules = Object.entries(imports).map(([layer, allowed]) => {
  const [regex, message] = [`^(?!${allowed.join('|')})`, `Not allowed in ${layer}.`]
  // `no-restricted-imports` does not see `import()`, and a selector's pattern cannot hold a slash.
  const source = `Literal.source[value=/${regex.replaceAll('/', '\\x2f')}/]`
  const late = { selector: `:matches(ImportExpression, TSImportType) > ${source}`, message }
  return {
    files: [`${layer}/**/*.{ts,tsx}`],
    rules: {
      'no-restricted-imports': ['error', { patterns: [{ regex, message }] }],
      'no-restricted-syntax': ['error', late, ...(layer === HOSTS ? [PHASE] : [])],
    },
  }
})

const impureSyntax = {
  'ThrowStatement, AwaitExpression, :function[async=true]': 'Failures and effects are values.',
  "NewExpression[callee.name='Date'][arguments.length!=1]": 'The time and zone are arguments.',
  "CallExpression[callee.name='Date']": 'The time is an argument.',
  'MemberExpression[property.name=/^([gs]et(FullYear|Month|Date|Day|Hours|Minutes)|toLocale.*)$/]':
    'The zone and locale are arguments.',
  'ImportExpression, ClassDeclaration, ClassExpression': 'Core is plain data and functions.',
}

export default defineConfig(
  globalIgnores(['**/dist', 'coverage', 'adapters/paseo/plugin']),
  js.configs.recommended,
  {
    files: ['**/*.js', 'test/**/*.{ts,tsx}', 'property-tests/**/*.ts'],
    extends: [ts.configs.recommended],
    languageOptions: { globals: globals.node },
  },
  {
    files: ['{core,ports,adapters}/**/*.{ts,tsx}'],
    extends: [ts.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/consistent-type-assertions': ['error', { assertionStyle: 'never' }],
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  layerRules,
  // This file is the public entry of the ports' defaults in memory.
  { files: ['adapters/node/testing.ts'], rules: { 'no-restricted-imports': 'off' } },
  {
    files: ['core/**/*.ts'],
    rules: {
      'no-restricted-globals': [
        'error',
        ...['globalThis', 'process', 'console', 'fetch', 'performance', 'crypto', 'Promise'],
        ...['setTimeout', 'setInterval', 'setImmediate', 'queueMicrotask'],
      ],
      'no-restricted-properties': [
        'error',
        { object: 'Date', property: 'now' },
        { object: 'Math', property: 'random' },
      ],
      'no-restricted-syntax': [
        'error',
        ...Object.entries(impureSyntax).map(([selector, message]) => ({ selector, message })),
      ],
    },
  },
)
