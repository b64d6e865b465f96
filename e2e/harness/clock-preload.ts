/** Loaded into DSH with `--import`: shifts `Date` by an offset that the test sets. Timers keep real time. */
const RealDate = Date
const realNow = Date.now
let offsetMs = Number(process.env.SQUAD_CLOCK_OFFSET_MS ?? 0)

RealDate.now = () => realNow() + offsetMs
globalThis.Date = new Proxy(RealDate, {
  construct: (target, args, newTarget) => Reflect.construct(target, args.length > 0 ? args : [Date.now()], newTarget),
  apply: () => new Date().toString(),
})

process.on('message', (message: { clockOffsetMs: number }) => {
  offsetMs = message.clockOffsetMs
  process.send?.(`clock ${offsetMs}`)
})
process.channel?.unref()
