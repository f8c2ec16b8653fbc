import type { Refusal } from '@pagemill/core';
import type { Failure } from '@pagemill/fetch';
import type { HostSignal } from '@pagemill/queue';
import type { Answer, Result } from '../messages.js';

export const UNUSED: HostSignal = { kind: 'unused' };
export const ANSWERED: HostSignal = { kind: 'answered' };

/** A failure that may pass, or that tells of the whole host. */
export interface Setback extends Refusal, Pick<Extract<Failure, { kind: 'retry' }>, 'afterMs' | 'host' | 'blameless'> {
  kind: 'setback';
  retry: boolean;
}

/** What the one request of a lease came to. */
export type Attempt = Pick<Result, 'cost'> &
  (
    | ({ kind: 'answer'; answer: Answer; host: HostSignal } & Pick<Result, 'links'>)
    | Setback
    /** The request went to robots.txt, so the page needs another turn. */
    | { kind: 'turn-spent' }
    /** The page is for a worker with a browser. */
    | { kind: 'shell'; host: HostSignal }
  );

export function answered(answer: Answer, host = ANSWERED): Attempt {
  return { kind: 'answer', answer, host };
}

export function refused({ reason, message }: Refusal, host = ANSWERED): Attempt {
  return answered({ kind: 'refused', reason, message }, host);
}

export function attemptOf(failure: Failure): Attempt {
  if (failure.kind !== 'retry') return refused(failure, failure.reason === 'private-address' ? UNUSED : ANSWERED);
  return { ...failure, kind: 'setback', retry: true };
}
