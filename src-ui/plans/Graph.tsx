import { useQuery } from '@tanstack/react-query'
import { Hand } from 'lucide-react'
import { useMemo, type ReactNode } from 'react'
import { graphOf, upstreamOf } from '../../src-host/contract/plan-graph.ts'
import type { PlanTask } from '../../src-host/contract/plans.ts'
import { bundleQuery } from '../api/queries.ts'
import { useCompact } from '../shell/navigation.ts'
import { Segmented } from '../ui/fields.tsx'
import { Chip, type Tone } from '../ui/marks.tsx'
import { Loaded } from '../ui/states.tsx'
import { useText } from '../ui/text.ts'
import type * as canvas from './canvas/Canvas.tsx'
import css from './graph.module.css'
import { text } from './locales.ts'
import { useView } from './state.ts'

const canvasQuery = bundleQuery<typeof canvas>('canvas')

export interface CardFace {
  tone?: Tone
  doer: string
  marks?: ReactNode
  onOpen?: () => void
}

interface GraphProps extends Pick<canvas.CanvasProps, 'onConnect' | 'onChooseLink'> {
  tasks: PlanTask[]
  faceOf: (task: PlanTask) => CardFace
}

/** The dock is too narrow for a canvas to be the first choice. */
function useLayoutChoice() {
  const compact = useCompact()
  return useView(({ layout }) => layout) ?? (compact ? 'list' : 'canvas')
}

export function LayoutSwitch() {
  const t = useText(text)
  return (
    <Segmented
      label={t.layout}
      value={useLayoutChoice()}
      choices={[
        { value: 'canvas', label: t.canvas },
        { value: 'list', label: t.list },
      ]}
      onChange={(layout) => useView.setState({ layout })}
    />
  )
}

/** A plan's tasks in waves, on the canvas or as a list. */
export function PlanGraph({ tasks, faceOf, ...editing }: GraphProps) {
  const t = useText(text)
  const layout = useLayoutChoice()
  const { byKey, ...shape } = useMemo(() => shapeOf(tasks), [tasks])
  const titleOf = (key: string) => byKey.get(key)?.title ?? key

  function card(key: string): ReactNode {
    const task = byKey.get(key) as PlanTask
    const { tone, doer, marks, onOpen } = faceOf(task)
    const isCritical = shape.criticalPath.includes(key)
    const links = upstreamOf(task)
    return (
      <button
        className={css.card}
        data-task={key}
        data-tone={tone}
        data-critical={isCritical || undefined}
        title={task.title}
        onClick={onOpen}
      >
        <strong>{task.title}</strong>
        <span className={css.facts}>
          <span>{doer}</span>
          {task.approval && <Hand size={13} role="img" aria-label={t.approvalPoint} />}
          {layout === 'list' && isCritical && <Chip tone="blue">{t.criticalPath}</Chip>}
          {marks}
        </span>
        {layout === 'list' && links.length > 0 && <small>{t.after(links.map(titleOf))}</small>}
      </button>
    )
  }

  if (layout === 'canvas') return <LazyCanvas {...shape} {...editing} labels={t.canvasLabels} card={card} />
  return (
    <div className={css.list}>
      {shape.waves.map((keys, index) => (
        <section key={index}>
          <h3>{t.canvasLabels.wave(index + 1)}</h3>
          <ul>
            {keys.map((key) => (
              <li key={key}>{card(key)}</li>
            ))}
          </ul>
        </section>
      ))}
    </div>
  )
}

function shapeOf(tasks: PlanTask[]) {
  const { waves, criticalPath } = graphOf(tasks)
  const byKey = new Map(tasks.map((task) => [task.key, task]))
  const links = tasks.flatMap((task) =>
    upstreamOf(task).flatMap((from) =>
      byKey.has(from) ? { from, to: task.key, passes: task.blocked_by.includes(from) } : [],
    ),
  )
  return { byKey, waves, links, criticalPath: waves.length > 1 ? criticalPath : [] }
}

function LazyCanvas(props: canvas.CanvasProps) {
  const t = useText(text)
  const bundle = useQuery(canvasQuery)
  return (
    <div className={css.frame} data-canvas>
      <div className={css.canvas}>
        <Loaded query={bundle}>{({ Canvas }) => <Canvas {...props} />}</Loaded>
      </div>
      <p className={css.legend}>
        <span data-line="critical">{t.criticalPath}</span>
        <span data-line="passes">{t.passes}</span>
        <span data-line="orders">{t.orders}</span>
      </p>
    </div>
  )
}
