import { isReason, REASONS, type Reason, type Refusal } from '@pagemill/core';
import type { DeferralRecord, Move, OutcomeRecord } from '@pagemill/corpus';
import { MAX_REDIRECTS } from '@pagemill/fetch';
import type { Job, PageAnswer } from '../../messages.js';
import type { Label } from '../sources/label.js';

/** A page, with the job that asked for it and the time of the request. */
export interface FetchedPage {
  job: Job;
  at: string;
  page: PageAnswer & Partial<Label>;
}

type Conclusion = { kind: 'outcome' } & Omit<OutcomeRecord, 'type' | 'url' | 'at'>;

/** What the sink decides for a job once it has an answer. */
export type Decision =
  | Conclusion
  /** It takes effect at the run's end. */
  | { kind: 'removal'; documents: string[]; reason: Reason; moved?: Move }
  /** It is judged at the run's end. */
  | ({ kind: 'defer'; job: Job; fetched?: FetchedPage } & Pick<
      DeferralRecord,
      'suspicion' | 'awaits' | 'follows' | 'leaves'
    >)
  /** Another request is needed. */
  | { kind: 'continue'; job: Job }
  /** It is going where `leader` goes, so it shares that URL's outcome instead of asking again. */
  | { kind: 'follow'; job: Job; leader: string };

export function outcomeOf(reason: Reason): 'skipped' | 'failed' {
  return REASONS[reason].outcome === 'skipped' ? 'skipped' : 'failed';
}

export function refusal({ reason, message }: Refusal, document?: string): Conclusion {
  return { kind: 'outcome', outcome: outcomeOf(reason), reason, message, document };
}

/** The page itself is no more, as against one that its site has withdrawn from robots. */
export function isGone(reason: string): boolean {
  return isReason(reason) && REASONS[reason].removes === true && REASONS[reason].outcome === 'failed';
}

export function changeHeld(why: string, host: string): Conclusion {
  return refusal({
    reason: 'change-held',
    message: `${why}; if that is right, run again with \`confirmChanges\` ${host}`,
  });
}

export const SUPERSEDED: Conclusion = refusal({ reason: 'superseded', message: 'a later answer settled its document' });

export const EXCLUDED: Decision = refusal({
  reason: 'excluded',
  message: 'it was removed by hand; removing it with `undo` lets it come back',
});

export const REDIRECT_LOOP: Decision = refusal({
  reason: 'too-many-redirects',
  message: `its redirects go round, or number more than ${MAX_REDIRECTS}`,
});
