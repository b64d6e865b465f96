import type { Context } from '@deepseek-ai/cordis'
import { mountStyles } from './dsh/styles.ts'

export function apply(ctx: Context): void {
  ctx.effect(mountStyles)
}
