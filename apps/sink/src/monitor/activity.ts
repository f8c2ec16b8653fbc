import { REASONS, type Refusal } from '@pagemill/core';
import type { Change } from '@pagemill/corpus';
import type { CommittedBatch } from '@pagemill/pipeline';
import { hostOf } from '@pagemill/sources';
import type { Overview, Throughput } from '../overview.js';
import { type Step, steadyPace } from './pace.js';

const HISTORY_SECONDS = 600;
const RECENT_MS = 5000;
export const RECENT_CHANGES = 10;
const MAX_HOSTS = 5000;
const SHOWN_HOSTS = 6;
/** A host's mean fetch time leans on about this many of its latest requests. */
const HOST_MEMORY = 20;

interface Second {
  pages: number;
  failed: number;
  /** The failures that tell of a host in trouble, and not of one page. */
  setbacks: number;
  storeMs: number;
  byRun: Map<string, number>;
}

interface Host {
  fetchMs: number;
  requests: number;
  seen: number;
}

export type HostTrouble = Refusal & { host: string };

const secondOf = (time: number): number => Math.floor(time / 1000);

/** The sink's last ten minutes, in bounded memory. */
export class Activity {
  readonly #seconds = new Map<number, Second>();
  #hosts = new Map<string, Host>();
  #changes: Change[] = [];
  #lastSetback?: HostTrouble;

  constructor(private readonly began: number) {}

  recordVisit(host: string, fetchMs: number, now: number): void {
    const known = this.#hosts.get(host) ?? { fetchMs, requests: 0, seen: now };
    known.requests++;
    known.fetchMs += (fetchMs - known.fetchMs) / Math.min(known.requests, HOST_MEMORY);
    known.seen = now;
    this.#hosts.set(host, known);
    if (this.#hosts.size > MAX_HOSTS) this.#hosts = new Map(this.#slowestFirst(now).slice(0, MAX_HOSTS / 2));
  }

  recordBatch(batch: CommittedBatch, now: number): void {
    const second = this.#seconds.get(secondOf(now)) ?? this.#openSecond(secondOf(now));
    second.storeMs += batch.ms;
    for (const { run, record } of batch.outcomes) {
      second.pages++;
      if (record.outcome === 'failed') second.failed++;
      if (record.reason && REASONS[record.reason].retried) {
        second.setbacks++;
        this.#lastSetback = { host: hostOf(record.url), reason: record.reason, message: record.message ?? '' };
      }
      second.byRun.set(run, (second.byRun.get(run) ?? 0) + 1);
    }
    this.#changes = [...this.#changes, ...batch.changes.slice(-RECENT_CHANGES)].slice(-RECENT_CHANGES);
  }

  /** Changes from before this process began. */
  recordEarlierChanges(changes: Change[]): void {
    const firstKnown = this.#changes[0]?.seq ?? Number.POSITIVE_INFINITY;
    this.#changes = [...changes.filter(({ seq }) => seq < firstKnown), ...this.#changes].slice(-RECENT_CHANGES);
  }

  pagesPerSecondOf(run: string, started: number, now: number): number {
    const steps: Step[] = [];
    let last = secondOf(Math.max(started, this.began)) - 1;
    for (const [at, { byRun }] of this.#seconds) {
      const pages = byRun.get(run);
      if (!pages || at >= secondOf(now)) continue;
      steps.push({ pages, seconds: Math.max(1, at - last) });
      last = at;
    }
    return steadyPace(steps, secondOf(now) - last);
  }

  pagesPerSecond(now: number): number {
    return this.#perSecond((second) => second.pages, now);
  }

  /** The latest setback, while more than half of all pages end in one. */
  prevailingTrouble(now: number): HostTrouble | undefined {
    const isPrevailing = 2 * this.#perSecond((second) => second.setbacks, now) > this.pagesPerSecond(now);
    return isPrevailing ? this.#lastSetback : undefined;
  }

  storeLoad(now: number): number {
    return Math.min(1, this.#perSecond((second) => second.storeMs, now) / 1000);
  }

  /** Whole seconds only: the one under way would always look like a drop. */
  throughput(now: number): Throughput {
    const first = Math.max(secondOf(this.began), secondOf(now) - HISTORY_SECONDS);
    const seconds = Array.from({ length: secondOf(now) - first }, (_, index) => this.#seconds.get(first + index));
    return {
      from: first * 1000,
      pages: seconds.map((second) => second?.pages ?? 0),
      failed: seconds.map((second) => second?.failed ?? 0),
    };
  }

  slowHosts(now: number): Overview['slowHosts'] {
    return this.#slowestFirst(now)
      .slice(0, SHOWN_HOSTS)
      .map(([host, { fetchMs, requests }]) => ({ host, fetchMs: Math.round(fetchMs), requests }));
  }

  changes(): Overview['changes'] {
    return this.#changes.map(({ seq, change, url, at }) => ({ seq, change, url, at: Date.parse(at) })).reverse();
  }

  #openSecond(at: number): Second {
    for (const old of this.#seconds.keys()) {
      if (old >= at - HISTORY_SECONDS) break;
      this.#seconds.delete(old);
    }
    const second = { pages: 0, failed: 0, setbacks: 0, storeMs: 0, byRun: new Map() };
    this.#seconds.set(at, second);
    return second;
  }

  #perSecond(amountOf: (second: Second) => number, now: number): number {
    const first = secondOf(Math.max(now - RECENT_MS, this.began));
    let sum = 0;
    for (let at = first; at <= secondOf(now); at++) {
      const second = this.#seconds.get(at);
      if (second) sum += amountOf(second);
    }
    return sum / Math.max(1, now / 1000 - first);
  }

  #slowestFirst(now: number): [string, Host][] {
    return [...this.#hosts]
      .filter(([, host]) => now - host.seen < HISTORY_SECONDS * 1000)
      .sort(([, a], [, b]) => b.fetchMs - a.fetchMs);
  }
}
