/** The policy of retries: what an attempt means for its job and for its host. */
import type { Reason, Refusal } from '@pagemill/core';
import type { HostSignal, Lease, Settlement } from '@pagemill/queue';
import type { Job, Result } from '../messages.js';
import { ANSWERED, type Attempt, refused, type Setback } from './attempt.js';

const MAX_ATTEMPTS = 3;
const FIRST_BACKOFF_MS = 1000;
/** Without `Retry-After`. A 429 is about us; a 503 is as often about one page, so it starts gently. */
const RATE_LIMITED_PAUSE_MS = 1000;
const UNAVAILABLE_PAUSE_MS = 100;

function signalOf({ host, reason, message, afterMs }: Setback, job: Job): HostSignal {
  const cause = `${reason}: ${message}`;
  if (host === 'unreachable') return { kind: 'unreachable', cause };
  if (host !== 'throttled') return ANSWERED;
  const pauseMs = afterMs ?? (reason === 'rate-limited' ? RATE_LIMITED_PAUSE_MS : UNAVAILABLE_PAUSE_MS);
  // The few pages that always fail come last and together; their retries say nothing about the host.
  return { kind: 'throttled', pauseMs, exact: afterMs !== undefined, strike: !job.attempt, cause };
}

/** Reads back the cause that `signalOf` gave a host. */
export function refusalForDownHost(cause: string): Refusal {
  const [reason] = cause.split(': ', 1) as [Reason];
  return { reason, message: `not asked, because its host keeps failing (${cause.slice(reason.length + 2)})` };
}

/** `at` is when the attempt began. */
export function settlementOf(lease: Lease<Job>, attempt: Attempt, at: string): Settlement<Job, Result> {
  const { run, job } = lease;
  const { cost } = attempt;
  switch (attempt.kind) {
    case 'answer': {
      const { host, answer, links } = attempt;
      return {
        kind: 'done',
        host,
        message: { type: 'result', run, job, at, answer, links, cost, ...(lease.hostDown && { isHostDown: true }) },
      };
    }
    case 'turn-spent':
      return { kind: 'again', job, afterMs: 0, host: ANSWERED };
    case 'shell':
      return { kind: 'again', job, afterMs: 0, host: attempt.host, queue: 'browser-pages' };
    case 'setback': {
      if (attempt.blameless) return { kind: 'again', job, afterMs: FIRST_BACKOFF_MS, host: ANSWERED };
      const host = signalOf(attempt, job);
      const failures = (job.attempt ?? 0) + 1;
      if (!attempt.retry || job.caller || failures >= MAX_ATTEMPTS)
        return settlementOf(lease, { ...refused(attempt, host), cost }, at);
      const backoffMs = FIRST_BACKOFF_MS * 2 ** (failures - 1) * (1 + Math.random() / 4);
      const afterMs = Math.round(Math.max(attempt.afterMs ?? 0, backoffMs));
      return { kind: 'again', job: { ...job, attempt: failures }, afterMs, host };
    }
  }
}
