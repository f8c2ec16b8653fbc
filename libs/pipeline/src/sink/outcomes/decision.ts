import { REASONS, type Reason, type Refusal } from '@pagemill/core';
import type { Move, OutcomeRecord } from '@pagemill/corpus';
import { MAX_REDIRECTS } from '@pagemill/fetch';
import type { Job } from '../../messages.js';

/** What the sink decides for a job once it has an answer. */
export type Decision =
  | ({ kind: 'outcome' } & Omit<OutcomeRecord, 'type' | 'url' | 'at'>)
  /** It takes effect at the run's end. */
  | { kind: 'removal'; documents: string[]; reason: Reason; moved?: Move; at?: string }
  /** Another request is needed. */
  | { kind: 'continue'; job: Job }
  /** It is going where `leader` goes, so it shares that URL's outcome instead of asking again. */
  | { kind: 'follow'; job: Job; leader: string };

export function refusal({ reason, message }: Refusal, document?: string): Decision {
  const outcome = REASONS[reason].outcome === 'skipped' ? 'skipped' : 'failed';
  return { kind: 'outcome', outcome, reason, message, document };
}

export const EXCLUDED: Decision = refusal({
  reason: 'excluded',
  message: 'it was removed by hand; pagemill remove --undo lets it come back',
});

export const REDIRECT_LOOP: Decision = refusal({
  reason: 'too-many-redirects',
  message: `its redirects go round, or number more than ${MAX_REDIRECTS}`,
});
