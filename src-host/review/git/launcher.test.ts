import { expect, test } from 'vitest'
import { runProgram } from './launcher.ts'

const node = (script, input = '', encoding = 'utf8') =>
  runProgram({ program: process.execPath, args: ['--eval', script], input, options: { encoding } })

test('programs that run together each get their own input, output and exit code', async () => {
  const echo = 'process.stdin.pipe(process.stdout)'
  const [text, bytes, failed] = await Promise.all([
    node(echo, '设置'.repeat(100_000)),
    node(echo, '\xff\0\xe9', 'latin1'),
    node('console.error("No"); process.exitCode = 3', 'unread'.repeat(100_000)),
  ])
  expect(text).toEqual({ stdout: '设置'.repeat(100_000), stderr: '' })
  expect(bytes.stdout).toBe('\xff\0\xe9')
  expect(failed).toMatchObject({ stderr: 'No\n', failure: { code: 3 } })
})

test('a program that cannot start fails alone', async () => {
  const [missing, malformed, sound] = await Promise.all([
    runProgram({ program: 'no-such-program', args: [], input: '', options: { encoding: 'utf8' } }),
    node('\0'),
    node('console.log("Yes")'),
  ])
  expect([missing.failure.code, malformed.failure.code]).toEqual(['ENOENT', 'ERR_INVALID_ARG_VALUE'])
  expect(sound.stdout).toBe('Yes\n')
})

test('if the helper dies, its programs fail and the next gets a new one', async () => {
  const helper = Number((await node('console.log(String(process.ppid))')).stdout)
  const cutOff = node('setTimeout(() => {}, 1000)')
  process.kill(helper, 'SIGKILL')
  await expect(cutOff).rejects.toThrow('The process that starts git for Squad failed')
  expect((await node('console.log("Yes")')).stdout).toBe('Yes\n')
})
