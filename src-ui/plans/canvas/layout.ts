export const CARD = { width: 188, height: 68 }
const GAP = { wave: 56, column: 14, row: 14 }
const HEADING = 30
/** A wave of up to this many tasks is one column. */
const FEWEST_ROWS = 20
/** In a taller graph a centred card could be out of sight when it opens. */
const MOST_ROWS_CENTRED = 5
const SWEEPS = 9

export interface Box {
  x: number
  y: number
  width: number
  height: number
}

type Links = readonly { from: string; to: string }[]

/** Top to bottom within each wave, so that few links cross: each sweep moves a task level with its neighbours. */
function orderWaves(waves: string[][], links: Links): string[][] {
  const waveOf = new Map(waves.flatMap((keys, wave) => keys.map((key) => [key, wave])))
  const short = links.filter(({ from, to }) => Number(waveOf.get(to)) - Number(waveOf.get(from)) === 1)
  const ordered = waves.map((keys) => [...keys])
  const heights = new Map<string, number>()
  const heightOf = (key: string) => Number(heights.get(key))
  const place = (keys: string[]) => keys.forEach((key, index) => heights.set(key, (index + 0.5) / keys.length))

  function sweep(inTurn: string[][], own: 'from' | 'to', other: 'from' | 'to'): void {
    const linksOf = Map.groupBy(short, (link) => link[own])
    for (const keys of inTurn) {
      for (const key of keys) {
        const near = linksOf.get(key)
        if (near) heights.set(key, near.reduce((sum, link) => sum + heightOf(link[other]), 0) / near.length)
      }
      place(keys.sort((a, b) => heightOf(a) - heightOf(b)))
    }
  }

  ordered.forEach(place)
  for (let round = 0; round < SWEEPS; round++) {
    if (round % 2 === 0) sweep(ordered, 'to', 'from')
    else sweep(ordered.toReversed(), 'from', 'to')
  }
  return ordered
}

/** One band for each wave, left to right. A wide wave wraps into columns, so that it stays near the shape of a screen. */
export function layOut(waves: string[][], links: Links) {
  const widest = Math.max(0, ...waves.map((keys) => keys.length))
  const rows = Math.min(widest, Math.max(FEWEST_ROWS, Math.ceil(Math.sqrt(widest * 2))))
  const rowHeight = CARD.height + GAP.row
  const columnWidth = CARD.width + GAP.column
  const cards = new Map<string, { x: number; y: number }>()
  let left = 0
  const bands = orderWaves(waves, links).map((keys): Box => {
    // Whole rows, so that the gaps between them stay free for links.
    const top = HEADING + (rows > MOST_ROWS_CENTRED ? 0 : Math.floor((rows - keys.length) / 2) * rowHeight)
    for (const [index, key] of keys.entries())
      cards.set(key, {
        x: left + GAP.column + Math.floor(index / rows) * columnWidth,
        y: top + (index % rows) * rowHeight,
      })
    const band = {
      x: left,
      y: 0,
      width: Math.ceil(keys.length / rows) * columnWidth + GAP.column,
      height: HEADING + rows * rowHeight,
    }
    left += band.width + GAP.wave - 2 * GAP.column
    return band
  })
  return { cards, bands }
}

/** A link that would cross cards runs along the gap under its source's row. Undefined for one that would not. */
export function detour(from: { x: number; y: number }, to: { x: number; y: number }): string | undefined {
  if (to.x > from.x && to.x - from.x < CARD.width) return undefined
  const gap = from.y + (CARD.height + GAP.row) / 2
  return `M${from.x},${from.y} h4 V${gap} H${to.x - 12} V${to.y} H${to.x}`
}
