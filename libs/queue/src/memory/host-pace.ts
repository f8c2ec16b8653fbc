import { policy } from '../policy.js';
import type { HostLimits, HostSignal } from '../port.js';

/** What a host needs to know of a request when it ends. */
export interface Turn {
  at: number;
  nextAt: number;
  epoch: number;
}

/**
 * When one host may be asked again. `redis/lua/include/host-pace.lua` is the same, for the fleet.
 *
 * A request reaches the server at some moment between its lease and its settlement, and nobody knows which. So it
 * counts against the rate for all that time and a second more: then no delay on the way can bunch requests up.
 */
export class HostPace {
  active = 0;
  pausedUntil = 0;
  cause = '';
  /** After this, an idle host has nothing worth remembering. */
  forgetAt = 0;
  /** One request at a time, until the host answers. */
  probing = true;
  private gapMs = 0;
  private concurrency = 1;
  private crawlDelayMs = 0;
  private nextAt = 0;
  /** When the latest requests ended, oldest first. */
  private readonly ends: number[] = [];
  /** Counts setbacks, so that requests that were out together add only one to a streak. */
  private epoch = 0;
  private failures = 0;
  private strikes = 0;
  private answersToTrust: number = policy.trialAnswers;
  private wasPreempted = false;

  /** Setbacks since the last answer. */
  get streak(): number {
    return this.failures + this.strikes;
  }

  /** Its last request got no answer, so the next may well hold a slot for a whole time-out. */
  get isSlow(): boolean {
    return this.failures > 0 || this.wasPreempted;
  }

  get isPreemptible(): boolean {
    return this.answersToTrust > 0 && !this.isSlow;
  }

  /** It happens to a host once: from now on its requests get all their time. */
  preempt(now: number): void {
    this.wasPreempted = true;
    this.answersToTrust = 0;
    this.nextAt = Math.max(this.nextAt, now + policy.preemptedPauseMs);
  }

  /** Takes the strictest of the limits. With none, the last ones stay. */
  limit(all: { limits: HostLimits; crawlDelayMs: number }[]): void {
    if (all.length === 0) return;
    this.gapMs = Math.max(...all.map(({ limits }) => (limits.rate > 0 ? 1000 / limits.rate : 0)));
    this.concurrency = Math.min(...all.map(({ limits }) => limits.concurrency));
    this.crawlDelayMs = Math.max(...all.map(({ crawlDelayMs }) => crawlDelayMs));
  }

  /** `Infinity` while a request has to end first. */
  readyAt(): number {
    if (this.active >= (this.probing || this.crawlDelayMs > 0 ? 1 : this.concurrency)) return Infinity;
    return this.pacedAt(Infinity);
  }

  /** Books the next turn, and returns its time. */
  reserve(now: number): number {
    const at = Math.max(now + (this.active > 0 ? this.crawlDelayMs : 0), this.pacedAt(now));
    this.nextAt = at + this.gapMs;
    this.count(at + policy.reservedMs, now);
    return at;
  }

  begin(now: number): Turn {
    this.active++;
    this.nextAt = Math.max(this.nextAt, now - policy.catchUpMs) + this.gapMs;
    return { at: now, nextAt: this.nextAt, epoch: this.epoch };
  }

  /** Returns whether the host is to be given up. No signal means that a request may have been made. */
  end(turn: Turn, signal: HostSignal | undefined, now: number): boolean {
    this.active--;
    if (signal?.kind === 'unused') {
      if (this.nextAt === turn.nextAt) this.nextAt = Math.min(turn.at, turn.nextAt);
      return false;
    }
    this.count(now, now);
    if (signal?.kind === 'answered') {
      this.probing = this.wasPreempted = false;
      this.answersToTrust = Math.max(0, this.answersToTrust - 1);
      this.failures = this.strikes = 0;
    } else if (signal) {
      return this.setBack(turn, signal, now);
    }
    return false;
  }

  /** When the rate allows a request, if those that are out end at `activeEnd`. */
  private pacedAt(activeEnd: number): number {
    const at = Math.max(this.nextAt, this.pausedUntil);
    const { ends } = this;
    if (this.gapMs === 0) return at;
    const spare = this.perWindow - this.active;
    if (spare > ends.length) return at;
    return Math.max(at, (spare > 0 ? ends[ends.length - spare] : activeEnd) + this.windowMs);
  }

  private count(end: number, now: number): void {
    if (this.gapMs > 0) {
      this.ends.splice(this.ends.findLastIndex((other) => other <= end) + 1, 0, end);
      while (this.ends[0] + this.windowMs < now) this.ends.shift();
      this.forgetAt = Math.max(this.forgetAt, end + this.windowMs);
    }
    if (this.crawlDelayMs > 0) this.nextAt = Math.max(this.nextAt, end + this.crawlDelayMs + policy.rateMarginMs);
    this.forgetAt = Math.max(this.forgetAt, this.nextAt);
  }

  private setBack(turn: Turn, signal: Extract<HostSignal, { cause: string }>, now: number): boolean {
    const unreachable = signal.kind === 'unreachable';
    if (turn.epoch === this.epoch && (unreachable || signal.strike)) {
      this.epoch++;
      if (unreachable) this.failures++;
      else this.strikes++;
    }
    const givenUp = this.failures >= policy.maxFailures || this.strikes >= policy.maxStrikes;
    let pauseMs = 0;
    if (!unreachable && signal.exact) pauseMs = Math.min(signal.pauseMs, policy.maxRetryAfterMs);
    else if (givenUp) pauseMs = 0;
    else if (unreachable) pauseMs = backOff(policy.unreachablePauseMs, this.failures);
    else pauseMs = backOff(signal.pauseMs, this.strikes);
    if (givenUp) this.failures = this.strikes = 0;
    this.wasPreempted = false;
    this.probing = true;
    this.cause = signal.cause;
    this.pausedUntil = Math.max(this.pausedUntil, now + pauseMs);
    this.forgetAt = Math.max(this.forgetAt, this.pausedUntil + policy.streakMemoryMs);
    return givenUp;
  }

  private get perWindow(): number {
    return Math.max(1, Math.floor(1000 / this.gapMs + 1e-6));
  }

  private get windowMs(): number {
    return this.perWindow * this.gapMs + policy.rateMarginMs;
  }
}

function backOff(firstMs: number, streak: number): number {
  return Math.min(firstMs * 2 ** Math.max(0, streak - 1), policy.maxBackoffMs);
}
