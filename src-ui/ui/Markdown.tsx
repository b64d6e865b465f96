import { useQuery } from '@tanstack/react-query'
import { memo, type ReactNode } from 'react'
import type { Components } from 'react-markdown'
import { bundleQuery } from '../api/queries.ts'
import { text } from './locales.ts'
import type * as markdown from './markdown-bundle.ts'
import css from './Markdown.module.css'
import { useText } from './text.ts'

/** Only links that leave DSH are followed: a relative one would point at DSH's own routes. */
function Link({ href, children }: { href?: string; children?: ReactNode }) {
  if (!href || !/^(https?:\/\/|mailto:)/i.test(href)) return children
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  )
}

/** Loading an image would tell its server whatever a model put in the address, so it becomes a link. */
function ImageLink({ src, alt }: { src?: string; alt?: string }) {
  return <Link href={src}>{useText(text).image(alt || src || '')}</Link>
}

const components: Components = { a: Link, img: ImageLink }
const markdownQuery = bundleQuery<typeof markdown>('markdown')

/** Text from a model or a person. Raw HTML shows as text, and nothing that it names is fetched. */
export const Markdown = memo(function Markdown({ children }: { children: string }) {
  // Markdown reads well enough as it is while the parser loads, or if that fails.
  const parser = useQuery(markdownQuery).data
  return (
    <div className={css.markdown}>
      {parser ? (
        <parser.ReactMarkdown remarkPlugins={[parser.remarkGfm]} components={components}>
          {children}
        </parser.ReactMarkdown>
      ) : (
        <p>{children}</p>
      )}
    </div>
  )
})
