import type { Catalog } from '../contract/squad.ts'
import { directToolsIn } from './code-mode.ts'
import { inPresetScope, toolsIn } from './forks.ts'
import type { Host } from './host.ts'
import { canCall } from './methods.ts'
import { find } from './services.ts'
import type { Context } from './types.ts'
import { listWorkspaces } from './workspaces.ts'

/** Models and presets can only be listed asynchronously, so a transaction reads the last listing. */
export function followCatalog(ctx: Context, log: (error: unknown) => void): Pick<Host, 'catalog' | 'refreshCatalog'> {
  let listed: Pick<Catalog, 'models' | 'presets'> = { models: [], presets: [] }

  let tools: string[] = []
  const listings = { begun: 0, kept: 0 }

  async function listModelsAndPresets(): Promise<void> {
    const listing = ++listings.begun
    const llm = find(ctx, 'llm')
    const modelsOf = async ({ id }: { id: string }) =>
      ((await llm?.listModels(id)) ?? []).map((model) => `${id}/${model.id}`)
    const models = await Promise.allSettled((llm?.listProviders() ?? []).map(modelsOf))
    const presets = canCall(ctx, 'agentPresets.list') ? await ctx.get('agentPresets')?.list() : []
    // Listings overlap while DSH loads, and an older one may finish last.
    if (listing < listings.kept) return
    listings.kept = listing
    listed = {
      models: models.flatMap((answer) => (answer.status === 'fulfilled' ? answer.value : [])),
      presets: presets?.map(({ id }) => id) ?? [],
    }
  }

  let current: Catalog | undefined
  function readCatalog(): Catalog {
    const selection = find(ctx, 'agentDefaultModel')?.currentSelection()
    return {
      ...listed,
      tools,
      workspaces: listWorkspaces(ctx).map(({ workspace, path }) => ({ name: workspace.title, path })),
      default_model: selection ? `${selection.provider}/${selection.model}` : null,
    }
  }

  const refresh = () => void listModelsAndPresets().catch(log)
  ctx.on('llm/adapters-updated', refresh)
  ctx.inject(['llm'], refresh)
  ctx.inject(['agentPresets'], refresh)

  return {
    async refreshCatalog() {
      await listModelsAndPresets()
      // This loads the default preset, which is why it is not done at start-up.
      const registry = find(ctx, 'tools')
      if (!registry) return
      const seen = await inPresetScope(find(ctx, 'agentPresets'), undefined, (scope) =>
        directToolsIn(ctx, scope),
      ).catch(log)
      tools = (seen ?? toolsIn(registry, undefined)).map(({ name }) => name)
    },
    catalog() {
      // Asking DSH is slow, and one transaction may ask for every task of a plan.
      if (!current) queueMicrotask(() => (current = undefined))
      return (current ??= readCatalog())
    },
  }
}
