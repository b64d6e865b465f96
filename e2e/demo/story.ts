/** The demo's cast and its jobs: what the orchestrator puts on the board, and how a worker does each job. */

export const SQUAD = 'tea-shop'
export const CHAT_ID = 'session-squad-demo'
export const OFFICE = 'office'
export const PROJECTS = ['shop-api', 'shop-web', 'shop-docs']

const REAL_MODEL_HINT = 'For a real model, set DEEPSEEK_API_KEY and run npm start again.'
export const NOTICE = `Scripted demo: the model follows a script; the workers, tools and edits are real. ${REAL_MODEL_HINT}`
export const OFF_SCRIPT = `The model in this demo is scripted and cannot do that. ${REAL_MODEL_HINT}`

export const REQUEST = `Fix these things in my three projects:

- shop-api: the order total ignores quantities, the last unit can't be sold, and search is case-sensitive
- shop-web: prices show as bare cents
- shop-docs: the README has a typo, and the changelog should list all of this`

export const WORKERS = [
  { name: 'api', project: 'shop-api', persona: 'Backend developer. Makes the smallest fix and runs its test.' },
  { name: 'api-spare', project: 'shop-api', persona: 'Second backend developer. Takes what is handed over.' },
  { name: 'web', project: 'shop-web', persona: 'Frontend developer. Asks before making a product decision.' },
  { name: 'docs', project: 'shop-docs', persona: 'Technical writer. Writes short, plain sentences.' },
]

export interface Facts {
  /** The option the person chose, for a job with a question. */
  answer: string
  /** What the job's prerequisites delivered. */
  results: string[]
}

export interface Job {
  key: string
  title: string
  description: string
  assignee: string
  blocked_by?: string[]
  question?: { question: string; options: string[] }
  file: string
  /** The text to replace, within one line of the file. */
  fault: string
  fix(facts: Facts): string
  test?: string
  summary(facts: Facts): string
}

const CURRENCY_SIGNS: Record<string, string> = { Dollars: '$', Euros: '€', Yuan: '¥' }

export const JOBS: Job[] = [
  {
    key: 'total',
    title: 'Count quantities in the order total',
    description: 'Three teas at 2.50 come to 2.50. Fix `total.mjs` and run its test.',
    assignee: 'api',
    file: 'total.mjs',
    fault: 'sum + item.cents,',
    fix: () => 'sum + item.cents * item.quantity,',
    test: 'total.test.mjs',
    summary: () => 'The order total multiplies each price by its quantity.',
  },
  {
    key: 'stock',
    title: 'Let the last unit be sold',
    description: 'A product with one unit left counts as sold out. Fix `stock.mjs` and run its test.',
    assignee: 'api',
    file: 'stock.mjs',
    fault: 'product.stock > wanted',
    fix: () => 'product.stock >= wanted',
    test: 'stock.test.mjs',
    summary: () => 'The last unit in stock can be sold.',
  },
  {
    key: 'search',
    title: 'Make search ignore case',
    description: 'Searching for "TEA" misses "Green Tea". Fix `search.mjs` and run its test.',
    assignee: 'api',
    file: 'search.mjs',
    fault: 'product.name.includes(query)',
    fix: () => 'product.name.toLowerCase().includes(query.toLowerCase())',
    test: 'search.test.mjs',
    summary: () => 'Search ignores case.',
  },
  {
    key: 'price',
    title: 'Show prices as money',
    description: 'A price shows as `1250`. Ask which currency the shop uses, fix `price.mjs` and run its test.',
    assignee: 'web',
    question: { question: 'Which currency should prices show?', options: Object.keys(CURRENCY_SIGNS) },
    file: 'price.mjs',
    fault: 'return String(cents)',
    fix: ({ answer }) => `return '${CURRENCY_SIGNS[answer]}' + (cents / 100).toFixed(2)`,
    test: 'price.test.mjs',
    summary: ({ answer }) => `Prices show in ${answer.toLowerCase()}, like ${CURRENCY_SIGNS[answer]}12.50.`,
  },
  {
    key: 'readme',
    title: 'Fix the command in the README',
    description: 'The test command in `README.md` has a typo.',
    assignee: 'docs',
    file: 'README.md',
    fault: 'node --tset',
    fix: () => 'node --test',
    summary: () => 'The README gives the right test command.',
  },
  {
    key: 'changelog',
    title: 'Write the changelog',
    description: 'List the fixes to the API and the web shop in `CHANGELOG.md`.',
    assignee: 'docs',
    blocked_by: ['total', 'stock', 'search', 'price'],
    file: 'CHANGELOG.md',
    fault: 'Nothing yet.',
    fix: ({ results }) => results.map((result) => `- ${result}`).join('\n'),
    summary: ({ results }) => `The changelog lists ${results.length} changes.`,
  },
]
