import { Ellipsis, Link2, MessageSquare, Play } from 'lucide-react'
import { memo, useEffect, useMemo, useRef, type KeyboardEvent, type MouseEvent, type ReactNode } from 'react'
import type { Card } from '../../src-host/contract/task.ts'
import { Contributions } from '../shell/Contributions.tsx'
import { showTask, useNavigation } from '../shell/navigation.ts'
import { text as taskText } from '../task/locales.ts'
import { Marks } from '../task/marks.tsx'
import { isResumable, STATUS_TONES, StatusChip, useProgressText } from '../task/status.tsx'
import { Button, IconButton } from '../ui/Button.tsx'
import { deferred } from '../ui/deferred.tsx'
import { useTaskList } from '../ui/format.ts'
import { Chip } from '../ui/marks.tsx'
import { Menu } from '../ui/Menu.tsx'
import { useText } from '../ui/text.ts'
import { useAction } from '../ui/toasts.tsx'
import css from './card.module.css'
import { useDragPart } from './drag-parts.ts'
import type { Lane } from './lanes.ts'
import { text } from './locales.ts'
import { select, toggleSelected, useSelection } from './selection.ts'
import { isSameSpot, useDrag } from './state.ts'

const CardMenuItems = deferred('CardMenuItems')

const LABELS_SHOWN = 3

export const DRAG_HELP_ID = 'squad-drag-help'

/** A card that changes lanes is drawn anew, and takes the keyboard's focus with it. */
const focus: { card?: number } = {}
const rememberFocus = (card: number) => void (focus.card = card)

interface BoardCardProps {
  card: Card
  lane: Lane
  /** The cards of its list, in order. */
  siblings: () => Card[]
}

export const BoardCard = memo(function BoardCard({ card, lane, siblings }: BoardCardProps) {
  const t = useText(text)
  const element = useRef<HTMLElement>(null)
  const title = useRef<HTMLButtonElement>(null)
  useDragPart(useMemo(() => ({ card, lane, element, handle: title }), [card, lane]))
  const open = useNavigation(({ task }) => task === card.id)
  const state = useDrag(({ drag }) => {
    if (drag?.card.id !== card.id) return undefined
    return drag.byKeyboard && isSameSpot(drag.to, drag.from) ? 'held' : 'left'
  })
  useEffect(() => {
    const lostFocus = focus.card === card.id && document.activeElement?.matches(`body, [data-card="${card.id}"] *`)
    if (lostFocus) title.current?.focus({ preventScroll: true })
  }, [card.id])
  const selected = useSelection(({ cards }) => cards.has(card.id))
  // The selection follows its cards, so that what is offered for it suits them as they are now.
  useEffect(() => void (selected && select([card])), [selected, card])
  const pick = ({ shiftKey }: MouseEvent | KeyboardEvent) => toggleSelected(card, shiftKey ? siblings() : undefined)
  function onKeyDown(event: KeyboardEvent): void {
    const key = event.key.toLowerCase()
    const modified = event.ctrlKey || event.metaKey
    if (key === 'x' && !modified) pick(event)
    if (key !== 'a' || !modified) return
    event.preventDefault()
    select(siblings())
  }
  return (
    <article
      ref={element}
      className={css.card}
      aria-label={`#${card.id} ${card.title}`}
      data-card={card.id}
      data-tone={STATUS_TONES[card.status]}
      data-state={state ?? (open ? 'open' : undefined)}
      data-selected={selected || undefined}
      onFocus={() => rememberFocus(card.id)}
    >
      <button
        ref={title}
        className={css.title}
        aria-describedby={DRAG_HELP_ID}
        onClick={(event) => (event.shiftKey || event.ctrlKey || event.metaKey ? pick(event) : showTask(card.id))}
        onKeyDown={onKeyDown}
      >
        <span>{card.title}</span>
      </button>
      <Menu trigger={<IconButton className={css.menu} icon={Ellipsis} label={t.actions(card.id)} />}>
        <CardMenuItems card={card} lane={lane} siblings={siblings} />
      </Menu>
      <Summary
        card={card}
        lead={
          <input
            type="checkbox"
            readOnly
            className={css.pick}
            aria-label={t.select(card.id)}
            checked={selected}
            onClick={pick}
            onKeyDown={onKeyDown}
          />
        }
      >
        {'status' in lane ? card.assignee && <Chip>{card.assignee}</Chip> : <StatusChip status={card.status} />}
      </Summary>
      {isResumable(card) && <ResumeButton card={card} />}
    </article>
  )
})

/** A picture of a card that is being dragged. */
export function CardPreview({ card, state }: { card: Card; state: 'lifted' | 'held' }) {
  return (
    <div aria-hidden className={css.card} data-tone={STATUS_TONES[card.status]} data-state={state}>
      <div className={css.title}>
        <span>{card.title}</span>
      </div>
      <Summary card={card}>
        <StatusChip status={card.status} />
      </Summary>
    </div>
  )
}

function Summary({ card, lead, children }: { card: Card; lead?: ReactNode; children: ReactNode }) {
  const t = useText(text)
  const progress = useProgressText(card)
  const prerequisites = useTaskList()(card.blocked_by, card.blocked_by_count)
  const running = card.status === 'running' && !card.wait_reason
  return (
    <>
      {(progress || running) && <p className={running ? css.activity : css.reason}>{progress ?? t.working}</p>}
      <Marks task={card} most={LABELS_SHOWN} />
      <div className={css.footer}>
        {lead}
        <span className={css.id}>
          #{card.id}
          {card.blocked_by_count > 0 && card.wait_reason?.code !== 'dependencies' && (
            <span role="img" aria-label={t.dependsOn(prerequisites)} title={t.dependsOn(prerequisites)}>
              <Link2 size={12} />#{card.blocked_by[0]}
              {card.blocked_by_count > 1 && ` +${card.blocked_by_count - 1}`}
            </span>
          )}
          {card.comments && (
            <span role="img" aria-label={t.comments(card.comments)}>
              <MessageSquare size={12} />
              {card.comments}
            </span>
          )}
        </span>
        {children}
        <Contributions to="CardChip" props={{ card }} />
      </div>
    </>
  )
}

function ResumeButton({ card }: { card: Card }) {
  const { resume } = useText(taskText)
  const update = useAction('task_update')
  return (
    <Button
      className={css.resume}
      icon={Play}
      disabled={update.isPending}
      onClick={() => update.mutate({ id: card.id, action: 'reopen' })}
    >
      {resume}
    </Button>
  )
}
