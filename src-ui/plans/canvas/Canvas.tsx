/** A bundle of its own, so that the board does not wait for it. It shares only React with the panel. */
import {
  BaseEdge,
  Controls,
  getBezierPath,
  Handle,
  MarkerType,
  MiniMap,
  Position,
  ReactFlow,
  useOptionsStore,
  useViewportStore,
  type Edge,
  type EdgeProps,
  type Node,
  type NodeProps,
} from '@xyflow/react'
import '@xyflow/react/dist/base.css'
import { useLayoutEffect, useMemo, type ReactNode } from 'react'
import { mountStyles } from '../../dsh/styles.ts'
import css from './canvas.module.css'
import { CARD, detour, layOut } from './layout.ts'

export interface Link {
  from: string
  to: string
  passes: boolean
}

export interface CanvasProps {
  waves: string[][]
  links: Link[]
  criticalPath: string[]
  labels: {
    wave: (number: number) => string
    link: (link: Link) => string
    zoomIn: string
    zoomOut: string
    fit: string
    map: string
  }
  card: (key: string) => ReactNode
  /** Without these two, links can't be drawn or chosen. */
  onConnect?: (from: string, to: string) => void
  onChooseLink?: (link: Link) => void
}

/** Below this a card's title can't be read, so a large plan opens at its start instead of whole. */
const READABLE_ZOOM = 0.7
const MAP_FROM_TASKS = 25
const MARGIN = 14
/** The left margin, which holds the zoom buttons. */
const GUTTER = 46

type Content = Node<{ content: ReactNode }>

function TaskNode({ data, isConnectable }: NodeProps<Content>) {
  return (
    <>
      <Handle type="target" position={Position.Left} isConnectable={isConnectable} />
      {data.content}
      <Handle type="source" position={Position.Right} isConnectable={isConnectable} />
    </>
  )
}

const WaveNode = ({ data }: NodeProps<Content>) => <div className={css.wave}>{data.content}</div>

function LinkEdge(edge: EdgeProps) {
  const path = detour({ x: edge.sourceX, y: edge.sourceY }, { x: edge.targetX, y: edge.targetY })
  return <BaseEdge path={path ?? getBezierPath(edge)[0]} markerEnd={edge.markerEnd} interactionWidth={12} />
}

const EDGE_TYPES = { default: LinkEdge }
const NODE_TYPES = { task: TaskNode, wave: WaveNode }

/** Frames the graph as it opens, and again when its size or the canvas's changes. */
function Frame({ width, height }: { width: number; height: number }) {
  const panZoom = useOptionsStore((state) => state.panZoom)
  const across = useViewportStore((state) => state.width)
  const down = useViewportStore((state) => state.height)
  useLayoutEffect(() => {
    const fit = Math.min((across - GUTTER - MARGIN) / width, (down - 2 * MARGIN) / height)
    const zoom = Math.min(1, Math.max(READABLE_ZOOM, fit))
    const x = Math.max(GUTTER, (across - width * zoom) / 2)
    void panZoom?.setViewport({ zoom, x, y: Math.max(MARGIN, (down - height * zoom) / 2) })
  }, [panZoom, across, down, width, height])
  return null
}

export function Canvas({ waves, links, criticalPath, labels, card, onConnect, onChooseLink }: CanvasProps) {
  useLayoutEffect(mountStyles, [])
  const { cards, bands } = useMemo(() => layOut(waves, links), [waves, links])
  const nodes: Content[] = [
    ...bands.map(({ x, y, ...size }, index) => ({
      ...size,
      // No key holds a line break.
      id: `\n${index}`,
      type: 'wave',
      zIndex: -1,
      position: { x, y },
      data: { content: labels.wave(index + 1) },
    })),
    // A known size spares measuring each card again whenever the run changes.
    ...[...cards].map(([id, position]) => ({
      ...CARD,
      measured: CARD,
      id,
      type: 'task',
      position,
      data: { content: card(id) },
    })),
  ]
  const edges = useMemo(
    () =>
      links.map((link, index): Edge<{ link: Link }> => {
        const isCritical =
          criticalPath.includes(link.to) && criticalPath[criticalPath.indexOf(link.to) - 1] === link.from
        return {
          id: String(index),
          source: link.from,
          target: link.to,
          data: { link },
          ariaLabel: labels.link(link),
          className: [isCritical && css.critical, !link.passes && css.ordering].filter(Boolean).join(' '),
          markerEnd: { type: MarkerType.Arrow, color: isCritical ? 'var(--squad-blue)' : 'var(--squad-faint)' },
        }
      }),
    [links, criticalPath, labels],
  )
  const last = bands.at(-1)
  const isLarge = cards.size >= MAP_FROM_TASKS
  return (
    <ReactFlow
      className={css.canvas}
      data-editable={onConnect ? '' : undefined}
      nodes={nodes}
      edges={edges}
      nodeTypes={NODE_TYPES}
      edgeTypes={EDGE_TYPES}
      minZoom={0.1}
      maxZoom={1.5}
      nodesDraggable={false}
      nodesFocusable={false}
      edgesFocusable={false}
      nodesConnectable={onConnect !== undefined}
      // These listen on the whole page, which is DSH's.
      deleteKeyCode={null}
      panActivationKeyCode={null}
      selectionKeyCode={null}
      zoomOnScroll={false}
      preventScrolling={false}
      onlyRenderVisibleElements={isLarge}
      connectionRadius={40}
      onConnect={({ source, target }) => onConnect?.(source, target)}
      onEdgeClick={(_event, { data }) => data && onChooseLink?.(data.link)}
      ariaLabelConfig={{
        'controls.zoomIn.ariaLabel': labels.zoomIn,
        'controls.zoomOut.ariaLabel': labels.zoomOut,
        'controls.fitView.ariaLabel': labels.fit,
        'minimap.ariaLabel': labels.map,
      }}
    >
      {last && <Frame width={last.x + last.width} height={last.height} />}
      <Controls showInteractive={false} />
      {isLarge && (
        <MiniMap
          pannable
          style={{ width: 150, height: 84 }}
          nodeColor={({ type }) => (type === 'wave' ? 'transparent' : 'var(--squad-faint)')}
        />
      )}
    </ReactFlow>
  )
}
