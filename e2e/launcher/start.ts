/** `npm start`: real DSH with this checkout's Squad, on the real model or as a scripted demo. */
import open from 'open'
import { prepareDemo } from '../demo/demo.ts'
import { DshProcess, freePort } from '../harness/process.ts'
import { prepareHome } from './home.ts'
import { orUsage, readOptions, USAGE } from './options.ts'

async function claimPort(port: number): Promise<number> {
  try {
    return await freePort(port)
  } catch (error) {
    const why = (error as NodeJS.ErrnoException).code === 'EADDRINUSE' ? 'is in use' : 'cannot be used'
    throw new Error(`Port ${port} ${why}. Choose another: npm start -- --port <number>`, { cause: error })
  }
}

async function start(): Promise<number> {
  const options = orUsage(USAGE, readOptions)
  if (options.help) {
    console.log(USAGE)
    return 0
  }
  const { home } = options
  const port = await claimPort(options.port)
  const demo = options.isDemo ? await prepareDemo(home, port, options.paceMs) : undefined
  await prepareHome(home)

  const dsh = new DshProcess({ home, port, ...demo?.launch, onOutput: (text) => process.stdout.write(text) })
  let isStopping = false
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => {
      // One Ctrl-C arrives several times, through npm and the terminal, and DSH takes a second signal as "exit now".
      if (!isStopping) void dsh.stop()
      isStopping = true
    })
  }
  await dsh.ready
  if (demo) console.log(`\n${await demo.begin()}`)
  const url = `http://127.0.0.1:${port}`
  console.log(`\nSquad is running at ${url}\nIts data is in ${home}. Press Ctrl-C to stop.\n`)
  if (options.open) await open(url).catch(() => console.log('No browser could be opened. Open the address yourself.'))

  const code = await dsh.exited
  console.log(isStopping ? 'Squad has stopped.' : 'DSH exited unexpectedly.')
  return isStopping ? 0 : code || 1
}

process.exit(
  await start().catch((error: Error) => {
    console.error(error.message)
    return 1
  }),
)
