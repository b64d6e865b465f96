/** Sets the stage for the scripted demo: sample projects, a model on loopback, and a chat that holds the request. */
import { existsSync } from 'node:fs'
import { cp, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { DshClient } from '../harness/client.ts'
import { ScriptedModel } from '../harness/model.ts'
import { scriptedEnv, type Launch } from '../harness/process.ts'
import { readCards } from './board.ts'
import { demoScript } from './script.ts'
import { CHAT_ID, NOTICE, OFFICE, PROJECTS, REQUEST } from './story.ts'

export interface Demo {
  /** What DSH must be started with. */
  launch: Pick<Launch, 'env' | 'overlay'>
  /** Call once DSH is up. Resolves to the text for the terminal. */
  begin(): Promise<string>
}

export async function prepareDemo(home: string, port: number, paceMs: number): Promise<Demo> {
  const projects = join(home, 'demo-projects')
  if (!existsSync(projects)) {
    // Scripted workers would take over that home's real tasks.
    if (existsSync(join(home, 'squad'))) {
      throw new Error(`${home} has been used with a real model. Set DEEPSEEK_API_KEY, or give the demo another --home.`)
    }
    await cp(join(import.meta.dirname, 'projects'), projects, { recursive: true })
  }

  const overlay = join(home, 'demo.patch.yml')
  const openChat = { id: 'squad-demo', name: new URL('open-chat.ts', import.meta.url).href }
  await writeFile(overlay, JSON.stringify([{ id: 'squad', config: { banner: NOTICE } }, { insert: [openChat] }]))

  const dsh = new DshClient(port)
  const model = await ScriptedModel.start()
  model.script(demoScript(dsh, paceMs))

  return {
    launch: { env: scriptedEnv(model.url), overlay },
    async begin() {
      if ((await readCards(dsh)).length === 0) await openChatWithRequest(dsh, projects)
      return `${NOTICE}\nThe sample projects are in ${projects}. To see the demo again, delete ${home}.`
    },
  }
}

async function openChatWithRequest(dsh: DshClient, projects: string): Promise<void> {
  // DSH lists the newest workspace first.
  for (const name of PROJECTS.toReversed()) await dsh.addWorkspace(join(projects, name))
  const workspaceId = await dsh.addWorkspace(join(projects, OFFICE))
  await dsh.rpc('session.create', { workspaceId, sessionId: CHAT_ID })
  await dsh.rpc('session.rename', { sessionId: CHAT_ID, title: 'Scripted demo: fix three projects' })
  await dsh.prompt(CHAT_ID, REQUEST)
}
