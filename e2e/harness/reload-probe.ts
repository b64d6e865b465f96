/** A DSH plugin that tells the harness when an edit of the profile's patch file has been applied. */
export const inject = ['loader']

export function apply(ctx: { loader: { await(): Promise<void> } }, config: { generation: number }): void {
  const announce = () => process.send?.(`generation ${config.generation}`)
  // The loader waits for this function, so waiting for the loader has to start after it returns.
  setImmediate(() => void ctx.loader.await().then(announce, announce))
}
