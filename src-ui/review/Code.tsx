import { Highlight, Prism } from 'prism-react-renderer'
import { memo } from 'react'
import { lookUp } from '../ui/format.ts'

/** Colouring a minified line would take long and show nothing. */
const LONGEST_COLOURED = 1_000
const LONGEST_SHOWN = 10_000
const NO_THEME = { plain: {}, styles: [] }
const ALIASES = { mjs: 'js', cjs: 'js', mts: 'ts', cts: 'ts', rs: 'rust', h: 'c', hpp: 'cpp', cc: 'cpp', vue: 'html' }
const C_LIKE = /^(java|cs|php|dart|scala|rb|sh)$/

export function languageOf(path: string): string {
  const extension = path.slice(path.lastIndexOf('.') + 1).toLowerCase()
  const name = lookUp(ALIASES, extension) ?? (C_LIKE.test(extension) ? 'clike' : extension)
  return typeof lookUp(Prism.languages, name) === 'object' ? name : 'plain'
}

/** One line, coloured by itself, so that the cost follows what is in sight and not the size of the file. */
export const Code = memo(function Code({ code, language }: { code: string; language: string }) {
  if (code.length > LONGEST_COLOURED) return code.length > LONGEST_SHOWN ? `${code.slice(0, LONGEST_SHOWN)}…` : code
  return (
    <Highlight code={code} language={language} theme={NO_THEME}>
      {({ tokens }) => (
        <>
          {tokens.flat().map(({ types, content, empty }, index) => (
            <span key={index} data-token={types.join(' ')}>
              {empty ? '' : content}
            </span>
          ))}
        </>
      )}
    </Highlight>
  )
})
