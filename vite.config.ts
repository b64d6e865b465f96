import { createHash } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { EnvironmentOptions, Plugin } from 'vite'
import { defineConfig } from 'vitest/config'
import manifest from './package.json' with { type: 'json' }
import type { Script } from './src-host/contract/scripts.ts'

/** The modules that DSH hands to a plugin through `require`. */
const HOST_MODULES = ['react', 'react/jsx-runtime', 'react-dom', 'react-dom/client']

type Entries = Partial<Record<'client' | Script, string>>

/** The scripts of one build share their modules, so a page must load them together. */
const BUILDS: Record<string, Entries> = {
  client: { client: 'src-ui/index.tsx' },
  panel: { data: 'src-ui/data.ts', panel: 'src-ui/panel.tsx', rest: 'src-ui/rest.ts' },
  canvas: { canvas: 'src-ui/plans/canvas/Canvas.tsx' },
  markdown: { markdown: 'src-ui/ui/markdown-bundle.ts' },
  prism: { prism: 'src-ui/review/prism-bundle.ts' },
}

/** The first frame runs much of these, so Chromium is told to compile them whole, off the page's thread. */
const FIRST_FRAME = ['data', 'panel']
const COMPILE_ALL = '//# allFunctionsCalledOnLoad\n'

/** How a browser bundle hands over its factory, a function from `require` to the bundle's exports. */
function handOver(name: string, factory: string): string {
  if (name === 'client') return `window.__ModuleLoader__.load({id:${JSON.stringify(manifest.name)},factory:${factory}})`
  // The brackets tell a browser to compile a function while it downloads, instead of parsing it again when called.
  return `${FIRST_FRAME.includes(name) ? COMPILE_ALL : ''}export default (${factory})`
}

/** Turns a CommonJS bundle into a factory, with its style sheet in the constant `__SQUAD_CSS__`. */
const wrapAsFactory: Plugin = {
  name: 'squad:wrap-as-factory',
  enforce: 'post',
  applyToEnvironment: ({ name }) => name in BUILDS,
  generateBundle(_options, bundle) {
    const files = Object.values(bundle)
    const sheets = files.filter((file) => file.type === 'asset')
    const css = JSON.stringify(sheets.map((sheet) => sheet.source).join(''))
    for (const sheet of sheets) delete bundle[sheet.fileName]
    for (const chunk of files.filter((file) => file.type === 'chunk')) {
      if (!chunk.isEntry) this.error(`The host would not serve ${chunk.fileName}.`)
      const styles = chunk.code.includes('__SQUAD_CSS__') ? `,__SQUAD_CSS__=${css}` : ''
      const scope = `const module={exports:{}},exports=module.exports${styles}`
      chunk.code = handOver(chunk.name, `function(require){${scope};\n${chunk.code}\nreturn module.exports}`)
    }
  },
}

function browserBuild(entry: Entries): EnvironmentOptions {
  return {
    consumer: 'client',
    define: { 'process.env.NODE_ENV': '"production"' },
    build: {
      lib: { entry, formats: ['cjs'], fileName: (_format, name) => `${name}.js` },
      cssCodeSplit: false,
      rolldownOptions: {
        external: HOST_MODULES,
        // What two entries share then stays in the one that the other imports.
        preserveEntrySignatures: 'allow-extension',
        // React libraries mark their files "use client", which means nothing without server components.
        checks: { moduleLevelDirective: false },
      },
    },
  }
}

/** Tells two builds of one version apart. */
function hashOfSource(): string {
  const entries = ['src-host', 'src-ui'].flatMap((folder) =>
    readdirSync(join(import.meta.dirname, folder), { recursive: true, withFileTypes: true }),
  )
  const files = entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name))
  const hash = createHash('sha256')
  for (const file of files.sort()) hash.update(readFileSync(file))
  return hash.digest('hex').slice(0, 8)
}

export default defineConfig({
  define: { __SQUAD_VERSION__: JSON.stringify(manifest.version), __SQUAD_BUILD__: JSON.stringify(hashOfSource()) },
  // DSH supplies no react/jsx-dev-runtime.
  oxc: { jsx: { development: false } },
  plugins: [wrapAsFactory],
  publicDir: false,
  build: { outDir: 'lib', emptyOutDir: false },
  builder: {},
  environments: {
    host: {
      consumer: 'server',
      resolve: { noExternal: true },
      build: {
        // DSH Desktop runs plugins on the Node inside Electron, whatever the person has installed.
        target: 'node24',
        minify: false,
        rolldownOptions: { input: 'src-host/index.ts', output: { entryFileNames: 'index.js', codeSplitting: false } },
      },
    },
    ...Object.fromEntries(Object.entries(BUILDS).map(([name, entries]) => [name, browserBuild(entries)])),
  },
  test: { include: ['src-host/**/*.test.ts', 'src-ui/**/*.test.ts'] },
})
