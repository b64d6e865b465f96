import { defineFeature } from '../engine/define.ts'
import { summaryQuery } from './summary.ts'
import { activityQuery, WHO } from './timeline.ts'

export const activity = defineFeature({
  name: 'activity',
  migrations: [
    `
CREATE INDEX events_by_type ON events (squad_id, type);
CREATE INDEX events_by_who ON events (squad_id, ${WHO}, type);
CREATE INDEX events_by_task ON events (squad_id, task_id) WHERE task_id IS NOT NULL;
`,
  ],
  queries: [activityQuery, summaryQuery],
})
