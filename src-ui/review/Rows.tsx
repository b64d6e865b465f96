import { defaultRangeExtractor, useVirtualizer, type Range } from '@tanstack/react-virtual'
import { useCallback, useId, useRef, type KeyboardEvent, type ReactNode } from 'react'
import css from './diff.module.css'

const PAGE = 15

interface RowsProps {
  label: string
  className: string | undefined
  count: number
  rowHeight: number
  selected: number | null
  onSelect: (index: number) => void
  /** Enter, or a click. */
  onActivate?: () => void
  children: (index: number) => ReactNode
}

/** A list box of any length: one tab stop, moved through with the arrow keys, that draws only the rows in sight. */
export function Rows({ label, className, count, rowHeight, selected, onSelect, onActivate, children }: RowsProps) {
  const id = useId()
  const scroller = useRef<HTMLDivElement>(null)
  // oxlint-disable-next-line react/incompatible-library -- Nothing here is memoised by a compiler.
  const virtualizer = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 12,
    useFlushSync: false,
    // A screen reader follows the selected row, so it is always there.
    rangeExtractor: useCallback(
      (range: Range) =>
        [...new Set([...defaultRangeExtractor(range), ...(selected === null ? [] : [selected])])].toSorted(
          (a, b) => a - b,
        ),
      [selected],
    ),
  })
  function onKeyDown(event: KeyboardEvent): void {
    const steps: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: PAGE,
      PageUp: -PAGE,
      End: count,
      Home: -count,
    }
    const step = steps[event.key]
    if (step === undefined && event.key !== 'Enter') return
    event.preventDefault()
    if (step === undefined) return onActivate?.()
    const index = Math.min(Math.max((selected ?? -1) + step, 0), count - 1)
    onSelect(index)
    virtualizer.scrollToIndex(index)
  }
  return (
    <div
      ref={scroller}
      role="listbox"
      tabIndex={0}
      aria-label={label}
      aria-activedescendant={selected === null ? undefined : `${id}${selected}`}
      className={className}
      onKeyDown={onKeyDown}
    >
      <div className={css.rows} style={{ height: virtualizer.getTotalSize() }}>
        {virtualizer.getVirtualItems().map(({ index, start }) => (
          <div
            key={index}
            id={`${id}${index}`}
            role="option"
            aria-selected={index === selected}
            aria-posinset={index + 1}
            aria-setsize={count}
            style={{ height: rowHeight, transform: `translateY(${start}px)` }}
            onClick={() => {
              onSelect(index)
              // Moving the focus would drop text that is being selected to copy.
              if (getSelection()?.isCollapsed !== false) onActivate?.()
            }}
          >
            {children(index)}
          </div>
        ))}
      </div>
    </div>
  )
}
