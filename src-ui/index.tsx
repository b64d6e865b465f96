import type { ReactNode } from 'react'
import { createStream } from './api/stream.ts'
import { SQUAD_TOOLS, ToolCard } from './chat/ToolCard.tsx'
import { connectDsh, fillSlot, toolUseOf, type ClientContext } from './dsh/client.ts'
import { DshProvider } from './dsh/context.ts'
import { addMainPanel, createSeat } from './dsh/seat.ts'
import { mountStyles } from './dsh/styles.ts'
import { Lazy } from './entry/Lazy.tsx'
import { createPanelLoader } from './entry/load-panel.ts'
import { text } from './entry/locales.ts'
import { NewAsks } from './entry/new-asks.tsx'
import { PanelSeat } from './entry/PanelSeat.tsx'
import { FooterButton, RowCount, RowIcon } from './entry/SidebarEntry.tsx'
import type { Destination } from './shell/destinations.ts'
import { Boundary } from './ui/Boundary.tsx'

export { inject } from './dsh/client.ts'

export function apply(ctx: ClientContext): void {
  try {
    mount(ctx)
  } catch (error) {
    // A throw from here would replace DSH's whole page with an error.
    console.error('Squad could not start.', error)
  }
}

function mount(ctx: ClientContext): void {
  const dsh = connectDsh(ctx)
  const stream = createStream()
  const seat = createSeat<Destination>(ctx)
  const loader = createPanelLoader({ dsh, seat, stream })
  ctx.effect(mountStyles)
  ctx.effect(stream.open)
  ctx.effect(() => loader.unload)

  // A page takes some 20 ms to format its first number, which would otherwise delay the board.
  window.requestIdleCallback?.(() => new Intl.NumberFormat())

  // Opening the panel tries again, and shows the failure.
  const preload = () => void loader.load().catch(() => {})
  const showAsks = (squad: string) => seat.show({ asksOf: squad })
  const label = () => text[dsh.language.get()].squad

  const inSlot = (content: ReactNode) => (
    <Boundary>
      <DshProvider value={dsh}>{content}</DshProvider>
    </Boundary>
  )
  fillSlot(ctx, 'sidebar.footer.action', ({ wide }) =>
    inSlot(<FooterButton wide={wide} seat={seat} stream={stream} preload={preload} />),
  )
  addMainPanel(ctx, seat, {
    label,
    Page: () => inSlot(<PanelSeat inMain seat={seat} stream={stream} load={loader.load} />),
    Icon: ({ size }) => inSlot(<RowIcon size={size} seat={seat} stream={stream} />),
    Count: () => inSlot(<RowCount stream={stream} />),
  })
  fillSlot(ctx, 'shell.overlay', () =>
    inSlot(
      <>
        <PanelSeat seat={seat} stream={stream} load={loader.load} />
        <NewAsks stream={stream} onOpen={showAsks} />
      </>,
    ),
  )
  fillSlot(
    ctx,
    'settings.section',
    () => inSlot(<Lazy load={loader.load}>{({ Settings }) => <Settings dsh={dsh} stream={stream} />}</Lazy>),
    { order: 60, label },
  )
  for (const key of SQUAD_TOOLS) {
    fillSlot(
      ctx,
      'tool.call.toolview',
      ({ sessionId: chat, block }) =>
        inSlot(<ToolCard call={toolUseOf(key, block)} onOpen={(subject) => seat.show({ chat, subject })} />),
      { key },
    )
  }
}
