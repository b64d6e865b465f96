/** A preload that puts the disk in a test's hands: a sync waits while the DSH home holds `hold`, and fails on `fail`. */
import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { join } from 'node:path'

const { fdatasync } = fs
const has = (flag: string) => fs.existsSync(join(process.env.DSH_HOME ?? '', flag))

function sync(descriptor: number, done: fs.NoParamCallback): void {
  if (has('hold')) setTimeout(sync, 10, descriptor, done)
  else if (has('fail')) done(new Error('EIO: i/o error, fdatasync'))
  else fdatasync(descriptor, done)
}

Object.assign(fs, { fdatasync: sync })
syncBuiltinESMExports()
