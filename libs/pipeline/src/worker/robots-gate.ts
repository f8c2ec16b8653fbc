import { REASONS } from '@pagemill/core';
import type { OpenOptions, Robots } from '@pagemill/fetch';
import type { Asker, RobotsCache, RobotsFailure } from '../robots-cache.js';
import { type Attempt, refused, UNUSED } from './attempt.js';

export interface RobotsRuling {
  /** What stands in for the page, where it may not be asked for now. */
  instead?: Attempt;
  crawlDelayMs?: number;
  /** Where the page may be asked for, the rules that hold for the rest of its origin. */
  rules?: Robots;
}

function withoutRobots({ message, afterMs, retry, ...cause }: RobotsFailure): Attempt {
  const reason = REASONS[cause.reason].ofHost ? cause.reason : 'robots-unavailable';
  if (reason === 'private-address') return refused({ reason, message }, UNUSED);
  // No page may be asked for until robots.txt answers, so the host is as good as unreachable.
  return {
    kind: 'setback',
    reason,
    message,
    afterMs,
    retry,
    host: afterMs === undefined ? 'unreachable' : 'throttled',
  };
}

/** Holds a page to its site's robots.txt. If no process has that file yet, this lease's request goes to it. */
export async function consultRobots(
  robots: RobotsCache,
  url: string,
  request: OpenOptions & { userAgent: string },
  asker: Asker,
): Promise<RobotsRuling> {
  const origin = url.slice(0, url.indexOf('/', 8));
  const rules = await robots.find(origin, request.userAgent, asker);
  if (!rules) {
    const fetched = await robots.fetch(origin, request, asker);
    if ('kind' in fetched) return { instead: withoutRobots(fetched) };
    return { instead: { kind: 'turn-spent' }, crawlDelayMs: fetched.crawlDelayMs };
  }
  const { crawlDelayMs } = rules;
  if (rules.allows(url)) return { crawlDelayMs, rules };
  return { instead: refused({ reason: 'robots', message: 'robots.txt disallows it' }, UNUSED), crawlDelayMs };
}
