/** Decides when a page is done. */
import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { DEFAULTS } from '@pagemill/core';
import { ABORTED, type Failure, failure } from '@pagemill/fetch';
import type { Tab } from '../chromium/tab.js';
import type { Traffic } from '../network/traffic.js';
import type { Rendered, RenderRequest } from '../renderer.js';
import { within } from '../within.js';
import { progressOf, type Stage } from './progress.js';
import { serialize } from './serialize.js';
import { type Frame, frameOf } from './snapshot.js';

const NEVER = Number.POSITIVE_INFINITY;

/** How long a page must show nothing new: while it waits for nothing, and while a request or a timer is open. */
const QUIET_MS: Record<Stage, { idle: number; busy: number }> = {
  blank: { idle: 3000, busy: NEVER },
  placeholder: { idle: 5000, busy: NEVER },
  thin: { idle: 1000, busy: NEVER },
  partial: { idle: 1000, busy: NEVER },
  full: { idle: 100, busy: 3000 },
};
/** For a page that has been seen to add text unprompted. */
const GROWING_QUIET_MS = 1000;
const LOOK_MS = 100;
const BUSY_LOOK_MS = 500;
/** A page that never reads a response never says that it has it. */
const DELIVERY_MS = 1000;
/** The clock stands while a page waits for its host's limits, but not for more than this many time-outs. */
const MOST_TIMEOUTS_HELD_BACK = 20;
/** What a last look is given, however little time is left. */
const ANSWER_MS = 3000;

/** One look at a page. */
interface Look {
  frame: Frame;
  isBusy: boolean;
  matches: boolean;
}

export async function waitUntilSettled(tab: Tab, traffic: Traffic, request: RenderRequest): Promise<Rendered> {
  const { timeoutMs = DEFAULTS.timeoutMs, waitFor } = request;
  const { activity } = traffic;
  const seconds = `${timeoutMs / 1000} s`;
  /** An animation comes back to a text that it has shown before, which is no news. */
  const seen = new Set<string>();
  const began = performance.now();
  let lookedAt = began;
  let usedMs = 0;
  let unchangedMs = 0;
  let idleMs = 0;
  let wasAtRest = false;
  let isGrowing = false;

  // The first look waits for the page to load.
  await within(BUSY_LOOK_MS, tab.probe());
  while (!traffic.hasEnded) {
    await sleep(LOOK_MS);
    await activity.untilIdle(BUSY_LOOK_MS);
    const look = await within(Math.max(timeoutMs - usedMs, ANSWER_MS), lookAt(tab, traffic, request));
    if (!look) return failure('timeout', `the page's scripts hung its tab past the time-out of ${seconds}`);
    if ('reason' in look) return look;
    if (look.matches) return rendered(look.frame);

    const now = performance.now();
    const isExcused = activity.isHeldBack && now - began < timeoutMs * MOST_TIMEOUTS_HELD_BACK;
    const stepMs = isExcused ? 0 : now - lookedAt;
    const wasAnswered = activity.lastAnswerAt > lookedAt;
    lookedAt = now;
    usedMs += stepMs;

    const { stage, text } = progressOf(look.frame);
    const isNews = seen.size < seen.add(createHash('sha1').update(text).digest('base64')).size;
    const staysIdle = wasAtRest && !look.isBusy && !wasAnswered;
    isGrowing ||= isNews && seen.size > 2 && !wasAnswered;
    unchangedMs = isNews ? 0 : unchangedMs + stepMs;
    idleMs = staysIdle && !isNews ? idleMs + stepMs : 0;
    wasAtRest = !look.isBusy;

    const { idle, busy } = QUIET_MS[stage];
    const isQuiet = idleMs >= Math.max(idle, isGrowing ? GROWING_QUIET_MS : 0) || unchangedMs >= busy;
    if (isQuiet && !waitFor) return faultOf(stage, traffic) ?? rendered(look.frame);
    if (usedMs >= timeoutMs) {
      if (waitFor) return traffic.vitalFailure ?? failure('timeout', `nothing matched \`waitFor\` within ${seconds}`);
      if (!activity.isBusy || stage === 'full' || stage === 'partial')
        return faultOf(stage, traffic) ?? rendered(look.frame);
      return failure('timeout', `the page was still loading after ${seconds}; raise \`timeoutMs\`, or set \`waitFor\``);
    }
  }
  return ABORTED;
}

async function lookAt(tab: Tab, { activity }: Traffic, request: RenderRequest): Promise<Look | Failure> {
  const { waitFor, maxBytes = DEFAULTS.maxInputBytes } = request;
  const probe = await tab.probe(waitFor);
  if (!probe) return failure('render-failed', 'the page left for an address that is not http(s)');
  if (probe.match === 'invalid') return failure('render-failed', '`waitFor` is not a valid CSS selector');
  if (probe.size > maxBytes) {
    return failure('input-limit', `the rendered page is over the limit of ${maxBytes.toLocaleString('en-US')} bytes`);
  }
  const frame = frameOf(await tab.snapshot());
  const isDelivering =
    tab.unfinishedRequests > activity.openRequests && performance.now() - activity.lastAnswerAt < DELIVERY_MS;
  return { frame, isBusy: probe.isBusy || activity.isBusy || isDelivering, matches: probe.match === true };
}

/** What an application shows when its data does not come must not replace a good document. */
function faultOf(stage: Stage, { vitalFailure, anyFailure }: Traffic): Failure | undefined {
  if (stage === 'full' || stage === 'partial') return undefined;
  if (stage === 'thin') return vitalFailure;
  const stuck = stage === 'placeholder' ? failure('render-failed', 'the page only says that it is loading') : undefined;
  return vitalFailure ?? anyFailure ?? stuck;
}

function rendered(frame: Frame): Rendered {
  return { kind: 'rendered', html: serialize(frame), url: frame.url };
}
