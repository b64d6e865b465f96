import type { ReactNode } from 'react'
import { createStore } from 'zustand/vanilla'
import { createStream } from './api/stream.ts'
import { SQUAD_TOOLS, ToolCard } from './chat/ToolCard.tsx'
import { connectDsh, fillSlot, toolUseOf, type ClientContext } from './dsh/client.ts'
import { DshProvider } from './dsh/context.ts'
import { mountStyles } from './dsh/styles.ts'
import { Lazy } from './entry/Lazy.tsx'
import { createPanelLoader } from './entry/load-panel.ts'
import { text } from './entry/locales.ts'
import { NewAsks } from './entry/new-asks.tsx'
import { PanelSeat, type Destination, type Seat } from './entry/PanelSeat.tsx'
import { SidebarEntry } from './entry/SidebarEntry.tsx'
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
  const loader = createPanelLoader()
  const seat = createStore<Seat>(() => ({ size: null }))
  ctx.effect(mountStyles)
  ctx.effect(stream.open)
  ctx.effect(() => loader.unload)

  // Opening the panel tries again, and shows the failure.
  const preload = () => void loader.load().catch(() => {})
  const show = (destination: Destination) => seat.setState(({ size }) => ({ size: size ?? 'dock', destination }))
  const showAsks = (squad: string) => show({ asksOf: squad })

  const inSlot = (content: ReactNode) => (
    <Boundary>
      <DshProvider value={dsh}>{content}</DshProvider>
    </Boundary>
  )
  fillSlot(ctx, 'sidebar.footer.action', ({ wide }) =>
    inSlot(<SidebarEntry wide={wide} seat={seat} stream={stream} preload={preload} />),
  )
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
    { order: 60, label: () => text[dsh.language.get()].squad },
  )
  for (const key of SQUAD_TOOLS) {
    fillSlot(
      ctx,
      'tool.call.toolview',
      ({ sessionId: chat, block }) =>
        inSlot(<ToolCard call={toolUseOf(key, block)} onOpen={(subject) => show({ chat, subject })} />),
      { key },
    )
  }
}
