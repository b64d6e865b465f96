import { Words } from '../inbox/kinds.tsx'
import type { AskText, Feature, WaitTexts } from '../shell/feature.ts'
import { deferred, deferredView } from '../ui/deferred.tsx'
import { localized } from '../ui/text.ts'
import { text } from './locales.ts'
import { MissionChip, PlanSection } from './task-parts.tsx'

export const plans: Feature = {
  name: 'plans',
  views: [
    {
      id: 'plans',
      label: localized(text.en.plans, text.zh.plans),
      order: 40,
      Component: deferredView('Plans'),
      Mark: deferred('WaitingPlans'),
    },
  ],
  CardChip: MissionChip,
  DrawerSection: PlanSection,
  asks: {
    plan_approval: {
      text: localized<AskText>(
        {
          title: 'Approval point',
          question: () => 'This task is ready. May it start?',
          options: { approve: 'Approve' },
        },
        { title: '审批点', question: () => '此任务已就绪，可以开始吗？', options: { approve: '批准' } },
      ),
      Detail: Words,
    },
    plan_timeout: {
      text: localized<AskText>(
        {
          title: 'Out of time',
          question: ({ params }) => `The run has used its ${params.minutes} min and has stopped, with its work kept.`,
          options: { extend: 'Give it as long again', cancel: 'Cancel the run' },
        },
        {
          title: '已超时',
          question: ({ params }) => `本次运行已用完 ${params.minutes} 分钟并已停下，已有工作均保留。`,
          options: { extend: '再给同样的时间', cancel: '取消运行' },
        },
      ),
    },
    plan_criteria: {
      text: localized<AskText>(
        {
          title: 'Plan finished',
          question: () => 'Has it met its success criteria?',
          options: { met: 'Met', not_met: 'Not met' },
        },
        { title: '计划已结束', question: () => '是否达到了成功标准？', options: { met: '已达到', not_met: '未达到' } },
      ),
      Detail: Words,
    },
  },
  waitReasons: localized<WaitTexts>(
    {
      plan_run: () => 'Finishes when the plan’s tasks have',
      plan_approval: () => 'Waits for your approval',
      plan_slots: ({ limit }) => `Waits for a slot in its plan (${limit} at once)`,
      plan_timeout: () => 'Its plan has run out of time',
      plan_staffing: () => 'Its worker is being added',
      plan_worker: ({ worker }) => `${worker} works only for its plan`,
    },
    {
      plan_run: () => '计划的任务全部结束后完成',
      plan_approval: () => '等待你的批准',
      plan_slots: ({ limit }) => `等待计划内的空位（最多同时 ${limit} 项）`,
      plan_timeout: () => '所属计划已超时',
      plan_staffing: () => '正在为它添加成员',
      plan_worker: ({ worker }) => `${worker} 只处理所属计划的任务`,
    },
  ),
}
