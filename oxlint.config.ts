import { defineConfig } from 'oxlint'
import typescript from 'typescript-eslint'

// typescript-eslint's strict rules that need types run here, natively, in a sixth of the time.
// Every other rule is ESLint's.

/** oxlint does not have this one. */
const missing = ['no-unused-destructure-type-properties']
const prefix = '@typescript-eslint/'

const typedRules = typescript.configs.strictTypeCheckedOnly
  .flatMap(({ rules = {} }) => Object.entries(rules))
  .filter(([name]) => name.startsWith(prefix) && !missing.includes(name.slice(prefix.length)))
  .map(([name, setting]) => [name.replace(prefix, 'typescript/'), setting] as const)

export default defineConfig({
  plugins: ['typescript'],
  categories: { correctness: 'off' },
  ignorePatterns: ['**/*.test.{ts,tsx}'],
  options: { typeAware: true },
  rules: {
    ...Object.fromEntries(typedRules),
    'typescript/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
    // Features are closures made by factories, so none of their functions uses `this`.
    'typescript/unbound-method': 'off',
    'typescript/restrict-template-expressions': ['error', { allowNumber: true }],
  },
})
