import { useQuery } from '@tanstack/react-query'
import { memo } from 'react'
import { bundleQuery } from '../api/queries.ts'
import { lookUp } from '../ui/format.ts'
import type * as prism from './prism-bundle.ts'

/** Colouring a minified line would take long and show nothing. */
const LONGEST_COLOURED = 1_000
const LONGEST_SHOWN = 10_000
const NO_THEME = { plain: {}, styles: [] }
const ALIASES = { mjs: 'js', cjs: 'js', mts: 'ts', cts: 'ts', rs: 'rust', h: 'c', hpp: 'cpp', cc: 'cpp', vue: 'html' }
const C_LIKE = /^(java|cs|php|dart|scala|rb|sh)$/

const prismQuery = bundleQuery<typeof prism>('prism')

function languageOf(path: string, { Prism }: typeof prism): string {
  const extension = path.slice(path.lastIndexOf('.') + 1).toLowerCase()
  const name = lookUp(ALIASES, extension) ?? (C_LIKE.test(extension) ? 'clike' : extension)
  return typeof lookUp(Prism.languages, name) === 'object' ? name : 'plain'
}

/** One line, coloured by itself, so that the cost follows what is in sight and not the size of the file. */
export const Code = memo(function Code({ code, path }: { code: string; path: string }) {
  const colouring = useQuery(prismQuery).data
  if (!colouring || code.length > LONGEST_COLOURED)
    return code.length > LONGEST_SHOWN ? `${code.slice(0, LONGEST_SHOWN)}…` : code
  return (
    <colouring.Highlight code={code} language={languageOf(path, colouring)} theme={NO_THEME}>
      {({ tokens }) => (
        <>
          {tokens.flat().map(({ types, content, empty }, index) => (
            <span key={index} data-token={types.join(' ')}>
              {empty ? '' : content}
            </span>
          ))}
        </>
      )}
    </colouring.Highlight>
  )
})
