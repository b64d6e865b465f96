import { createStore } from 'zustand/vanilla'
import { createStream } from './api/stream.ts'
import { connectDsh, fillSlot, type ClientContext } from './dsh/client.ts'
import { DshProvider } from './dsh/context.ts'
import { mountStyles } from './dsh/styles.ts'
import { createPanelLoader } from './entry/load-panel.ts'
import { PanelSeat, type Seat } from './entry/PanelSeat.tsx'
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
  const inSlot = (content: JSX.Element) => (
    <Boundary>
      <DshProvider value={dsh}>{content}</DshProvider>
    </Boundary>
  )
  fillSlot(ctx, 'sidebar.footer.action', ({ wide }) =>
    inSlot(<SidebarEntry wide={wide} seat={seat} stream={stream} preload={preload} />),
  )
  fillSlot(ctx, 'shell.overlay', () => inSlot(<PanelSeat seat={seat} stream={stream} load={loader.load} />))
}
