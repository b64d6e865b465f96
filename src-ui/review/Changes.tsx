import { useQuery } from '@tanstack/react-query'
import { FileMinus, FilePen, FilePlus, MessageSquare } from 'lucide-react'
import { useMemo, useRef, useState, type CSSProperties } from 'react'
import type { ChangedFile, FileDiff, ReviewDetail } from '../../src-host/contract/review.ts'
import { request } from '../api/http.ts'
import { useSquadName } from '../api/queries.ts'
import { Composer } from '../ui/fields.tsx'
import { useDraft } from '../ui/hooks.ts'
import { Chip } from '../ui/marks.tsx'
import { Loaded } from '../ui/states.tsx'
import { useText } from '../ui/text.ts'
import { Code } from './Code.tsx'
import css from './diff.module.css'
import { linesOf, type Line } from './lines.ts'
import { text } from './locales.ts'
import { Rows } from './Rows.tsx'
import { useComments } from './state.ts'

const ICONS = { added: FilePlus, modified: FilePen, deleted: FileMinus }
const SIGNS = { hunk: '', same: '', added: '+', removed: '−' }

interface ChangesProps {
  task: number
  review: ReviewDetail
  mayComment: boolean
}

/** The changed files, and the lines of the one that is chosen. */
export function Changes({ task, review: { files, head, outside_scope }, mayComment }: ChangesProps) {
  const t = useText(text)
  const [path, setPath] = useState<string>()
  const index = Math.max(
    files.findIndex((file) => file.path === path),
    0,
  )
  const outside = useMemo(() => new Set(outside_scope), [outside_scope])
  const file = files[index]
  if (!file) return <p className={css.hint}>{t.noChanges}</p>
  return (
    <div className={css.changes}>
      <Rows
        label={t.files}
        className={css.files}
        count={files.length}
        rowHeight={28}
        selected={index}
        onSelect={(chosen) => setPath(files[chosen]?.path)}
      >
        {(at) => <FileRow file={files[at] as ChangedFile} isOutside={outside.has(String(files[at]?.path))} />}
      </Rows>
      <FileLines key={`${head}:${file.path}`} task={task} head={head} file={file} mayComment={mayComment} />
    </div>
  )
}

function FileRow({
  file: { path, change, additions, deletions },
  isOutside,
}: {
  file: ChangedFile
  isOutside: boolean
}) {
  const t = useText(text)
  const Icon = ICONS[change]
  return (
    <>
      <Icon size={14} role="img" aria-label={t.change[change]} />
      <span className={css.path} title={path}>
        <bdi>{path}</bdi>
      </span>
      {isOutside && <Chip tone="amber">{t.outsideScope}</Chip>}
      {!!additions && <small data-tone="green">+{additions}</small>}
      {!!deletions && <small data-tone="red">−{deletions}</small>}
    </>
  )
}

type FileProps = Omit<ChangesProps, 'review'> & { file: ChangedFile }

function FileLines({ head, ...props }: FileProps & { head: string | null }) {
  const t = useText(text)
  const squad = useSquadName()
  const { task, file } = props
  const query = useQuery({
    // The diff of one state never changes, so its key is one that the event stream leaves alone.
    queryKey: ['diff', { squad, task, head }, file.path],
    queryFn: async ({ signal }) => {
      if (file.additions === null) return null
      const { patch } = await request<FileDiff>(`tasks/${task}/diff`, { squad, path: file.path }, { signal })
      return patch === null ? null : linesOf(patch)
    },
    gcTime: 30_000,
  })
  return (
    <Loaded query={query}>
      {(lines) =>
        lines?.length ? <Lines {...props} lines={lines} /> : <p className={css.hint}>{lines ? t.noLines : t.binary}</p>
      }
    </Loaded>
  )
}

function Lines({ task, file: { path }, lines, mayComment }: FileProps & { lines: Line[] }) {
  const t = useText(text)
  const [selected, setSelected] = useState<number | null>(null)
  const [comments, setComments] = useComments(task)
  const [draft, setDraft] = useDraft(`comment:${useSquadName()}:${task}:${path}`)
  const frame = useRef<HTMLDivElement>(null)
  const columns = useMemo(() => lines.reduce((most, { code }) => Math.max(most, code.length), 0), [lines])
  const chosen = selected === null ? undefined : lines[selected]
  const number = chosen?.after ?? chosen?.before
  const focus = (selector: string) => frame.current?.querySelector<HTMLElement>(selector)?.focus()
  const hasComment = ({ after, before }: Line) =>
    comments.some(
      (comment) => comment.path === path && comment.line === (after ?? before) && comment.removed === !after,
    )
  function comment(words: string): void {
    if (chosen && number)
      setComments([...comments, { path, line: number, removed: !chosen.after, code: chosen.code, text: words }])
    setDraft('')
    focus('[role=listbox]')
  }
  return (
    <div ref={frame} style={{ '--columns': Math.min(columns, 10_000) } as CSSProperties}>
      <Rows
        label={t.linesOf(path)}
        className={css.lines}
        count={lines.length}
        rowHeight={20}
        selected={selected}
        onSelect={setSelected}
        // The field appears with the selection, so it is there only at the next frame.
        onActivate={() => requestAnimationFrame(() => focus('textarea'))}
      >
        {(index) => {
          const line = lines[index] as Line
          return (
            <div className={css.line} data-kind={line.kind}>
              <span>{line.before}</span>
              <span>{line.after}</span>
              <span>{hasComment(line) ? <MessageSquare size={12} /> : SIGNS[line.kind]}</span>
              <code>{line.kind === 'hunk' ? line.code : <Code code={line.code} path={path} />}</code>
            </div>
          )
        }}
      </Rows>
      {mayComment && (
        <div className={css.commenting}>
          {number ? (
            <Composer label={t.commentOn(number)} busy={false} value={draft} onChange={setDraft} onSend={comment} />
          ) : (
            t.pickLine
          )}
        </div>
      )}
    </div>
  )
}
