import type { ComponentType } from 'react'
import type { AskView, SquadView, WorkerView } from '../../src-host/contract/squad.ts'
import type { Card, TaskDetail, WaitReasons } from '../../src-host/contract/task.ts'
import type { Localized } from '../ui/text.ts'

/**
 * What a folder adds to the panel; list it in features.ts. Its components read with `useRoute`, which follows the
 * event stream, and write with `useCommand` or `useAction`. They move about with shell/navigation.ts. One that
 * the board's first frame doesn't draw belongs in rest.ts.
 */
export interface Feature extends Partial<{ [Name in keyof Places]: ComponentType<Places[Name]> }> {
  name: string
  views?: View[]
  /** For the command palette. */
  actions?: Action[]
  /** By ask kind. Any other kind shows the host's English sentence. */
  asks?: Record<string, AskKind>
  /** By code. Any other code is spelled out with its parameters. */
  waitReasons?: Localized<WaitTexts>
  /** Dialogs that read nothing of a squad, and so may show before there is one. */
  dialogsWithoutSquad?: ComponentType[]
  /** Follows a link to a worker from a card in a chat. */
  showWorker?: (name: string) => void
}

/** The places where a feature can put a component, and the props it gets there. */
export interface Places {
  /** Beside the progress bar. */
  HeaderWidget: object
  /** Under the header in every view, for a `Notice`. */
  Banner: object
  /** `MenuItem`s for the squad switcher. */
  SquadMenuItems: object
  /** In the board's toolbar. */
  BoardTool: object
  /** `Button`s for a board with no workers or tasks. */
  EmptyBoardButtons: object
  /** `Button`s for when there is no squad, so they can read nothing of one. */
  NoSquadButtons: object
  /** In the heading of a worker's lane, in the dock too. */
  LaneControl: { worker: WorkerView }
  /** `MenuItem`s for a worker's menu, in its lane and in the Roster. */
  WorkerMenuItems: { worker: WorkerView }
  /** Small buttons beside a worker's context size in the Roster. */
  RosterActions: { worker: WorkerView }
  /** `Chip`s after a card's status. */
  CardChip: { card: Card }
  CardMenuItems: { card: Card }
  /** `DrawerSection`s between a task's description and its attempts. */
  DrawerSection: { task: TaskDetail }
  /** `task` is absent in the form for a new task. */
  TaskFields: ExtraFields & { task?: TaskDetail }
  WorkerFields: ExtraFields
}

/** `values` starts empty, and is merged into the input of the form's command. */
export interface ExtraFields {
  values: Record<string, unknown>
  onChange: (changes: Record<string, unknown>) => void
}

/** A tab. It fills a flex column that scrolls; `useCompact` says whether that is as narrow as the dock. */
export interface View {
  id: string
  label: Localized<string>
  /** Lowest first: the board is 10 and Ask me 20. The dock shows three and puts the rest under More. */
  order: number
  Component: ComponentType
  /** Drawn after the label, for a `Badge`. */
  Mark?: ComponentType
  /** Reads what the view starts with. A panel that opens on it waits a moment for that. */
  prefetch?: (squad: SquadView, compact: boolean) => Promise<void>
}

export interface Action {
  label: Localized<string>
  /** A shortcut, as tinykeys spells it. */
  keys?: string
  run: (squad: string) => void
}

export interface AskText {
  title: string
  /** Default: the host's English sentence. */
  question?: (ask: AskView) => string
  /** Labels by option code. */
  options?: Record<string, string>
}

export interface AskKind {
  text: Localized<AskText>
  /** Replaces the ask's `detail`, which is otherwise shown verbatim. */
  Detail?: ComponentType<{ ask: AskView }>
  /** Replaces the option buttons and the text field. */
  Answers?: ComponentType<AnswerProps>
}

export interface AnswerProps {
  ask: AskView
  busy: boolean
  onAnswer: (answer: string) => void
}

export type WaitTexts = { [Code in keyof WaitReasons]?: (reason: WaitReasons[Code]) => string }
