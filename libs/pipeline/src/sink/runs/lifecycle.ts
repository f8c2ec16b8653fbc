import type { RunSummary } from '@pagemill/corpus';

/** Why a run ends early. */
export type Stop = NonNullable<RunSummary['stopped']>;

/** A `drained` run has read its sources and has every answer. In any phase but `running`, the next commit ends it. */
export type Phase = 'running' | 'drained' | Stop;

const TRANSITIONS = {
  /** The process is stopping, and its queue dies with it. */
  shutdown: { from: ['running'], to: 'interrupted' },
  /** A producer, a message, the queue or a secret is lost. Only the same command, given again, makes up for it. */
  'input-lost': { from: ['running', 'drained'], to: 'interrupted' },
  deadline: { from: ['running'], to: 'deadline' },
  'not-resumed': { from: ['running', 'drained'], to: 'abandoned' },
  cancel: { from: ['running', 'drained', 'interrupted', 'deadline', 'abandoned'], to: 'cancelled' },
} satisfies Record<string, { from: Phase[]; to: Stop }>;

export type RunEvent = keyof typeof TRANSITIONS;

/** The stop that an event brings about, if it applies in this phase. */
export function stopAfter(phase: Phase, event: RunEvent): Stop | undefined {
  const { from, to }: { from: Phase[]; to: Stop } = TRANSITIONS[event];
  return from.includes(phase) ? to : undefined;
}
