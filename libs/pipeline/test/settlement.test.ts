import { failure } from '@pagemill/fetch';
import { describe, expect, it } from 'vitest';
import { attemptOf } from '../src/worker/attempt.js';
import { refusalForDownHost, settlementOf } from '../src/worker/settlement.js';

const settle = (failed, attempt?: number) =>
  settlementOf({ run: 'r', job: { url: 'https://mill.example/', attempt }, crashes: 0 }, attemptOf(failed), 'now');

describe('a failed request', () => {
  it.each([
    ['not-found', {}, 'done', 'answered'],
    ['forbidden', {}, 'done', 'answered'],
    ['private-address', {}, 'done', 'unused'],
    ['truncated', {}, 'again', 'answered'],
    ['dns', { host: 'unreachable' }, 'again', 'unreachable'],
    ['rate-limited', { host: 'throttled' }, 'again', 'throttled'],
  ])('for %s %j is %s, and its host %s', (reason, advice, kind, host) => {
    expect(settle(failure(reason, 'why', advice))).toMatchObject({ kind, host: { kind: host } });
  });

  it('waits twice as long before its third attempt, and has no fourth', () => {
    const cut = failure('truncated', 'cut');
    expect([undefined, 1].map((attempt) => Math.floor(settle(cut, attempt).afterMs / 1000))).toEqual([1, 2]);
    expect(settle(cut, 2).message.answer).toEqual({ kind: 'refused', reason: 'truncated', message: 'cut' });
  });

  it('obeys Retry-After for the page and for its host', () => {
    expect(settle(failure('rate-limited', '429', { host: 'throttled', afterMs: 9000 }))).toMatchObject({
      afterMs: 9000,
      host: { pauseMs: 9000, exact: true },
    });
  });

  it('loses no attempt to a cause of our own', () => {
    expect(settle(failure('timeout', 'late', { blameless: true }), 2)).toMatchObject({
      kind: 'again',
      job: { attempt: 2 },
    });
  });

  it('passes its reason on to the pages of a host that is given up', () => {
    const { host } = settle(failure('dns', 'mill.example: no such name', { host: 'unreachable' }));
    expect(refusalForDownHost(host.cause)).toEqual({
      reason: 'dns',
      message: 'not asked, because its host keeps failing (mill.example: no such name)',
    });
  });
});
