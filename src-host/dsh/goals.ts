import type { Host } from './host.ts'
import type { Link } from './live.ts'
import { find } from './services.ts'

/** DSH's own goals, which prompt an idle session again and again for as long as they are armed. */
export function followGoals(link: Link): Pick<Host, 'goal' | 'disarmGoal' | 'resumeGoal'> {
  const { ctx, live, safely } = link
  const activeGoal = (session: string) => {
    const agent = live.agent(session)
    const goals = find(ctx, 'goals')
    // A log whose goal can't be read must not fail every transaction.
    const goal = agent && safely(() => goals?.get(agent))
    return agent && goals && goal?.phase === 'active' ? { agent, goals, goal } : undefined
  }
  ctx.on('goal/changed', ({ agent }) => void (live.member(agent.id) && safely(() => link.listener.changed(agent.id))))
  link.onEvent((session) => {
    const member = live.member(session)
    if (member) member.isGoalless = false
  })
  return {
    goal(session) {
      // Asking DSH is slow, and every transaction asks.
      const member = live.member(session)
      const goal = member?.isGoalless ? undefined : activeGoal(session)?.goal
      if (member) member.isGoalless = !goal
      return goal && { id: goal.id, armed: goal.activation === 'armed' }
    },
    disarmGoal(session) {
      const found = activeGoal(session)
      found?.goals.disarm(found.agent)
    },
    resumeGoal(session, id) {
      const found = activeGoal(session)
      if (found?.goal.id !== id) return
      const { agent, goals, goal } = found
      if (goal.activation !== 'armed' && goal.roundsStarted < goal.maxGoalRounds)
        goals.resume(agent, { id: goal.id, revision: goal.revision })
    },
  }
}
