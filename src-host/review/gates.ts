import { perFloor } from '../dispatch/per-floor.ts'
import type { Gate, View } from '../engine/types.ts'
import { summaryOf } from './dossier.ts'

export function reviewLimit({ db, squad, core }: View): number {
  return db.value<number>('SELECT most FROM review_limits WHERE squad_id = ?', squad.id) ?? core.settings.review_limit
}

export function countPersonReviews({ db, squad }: View): number {
  const sql = `SELECT count(*) FROM asks INDEXED BY one_ask_a_subject
    WHERE squad_id = ? AND kind = 'review' AND state = 'open' AND audience = 'person'`
  return Number(db.value(sql, squad.id))
}

const reachedLimit = perFloor((view) => {
  const waiting = countPersonReviews(view)
  const limit = waiting > 0 ? reviewLimit(view) : Infinity
  return waiting >= limit ? limit : undefined
})

export const reviewLimitGate: Gate = {
  per: 'worker',
  check(floor, worker) {
    const limit = floor.workOf(worker) ? undefined : reachedLimit(floor)
    return limit === undefined ? undefined : { code: 'review_limit', limit }
  },
}

export const ownReviewGate: Gate = {
  per: 'pairing',
  check: (floor, task, { name }) =>
    !floor.workOn(task) && summaryOf(floor.view, task.id)?.barred === name
      ? { code: 'own_review', worker: name }
      : undefined,
}
