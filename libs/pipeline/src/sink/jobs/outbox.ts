import { randomInt } from 'node:crypto';
import type { Refusal } from '@pagemill/core';
import type { Scratch } from '@pagemill/tables';
import type { Job } from '../../messages.js';
import type { RunState } from '../runs/run-state.js';
import { FrontierWindow, type Taken } from './frontier-window.js';

/** So many URLs are put in line, or taken out, between two looks at the inbox. */
const URLS_PER_TURN = 10_000;

/** Gives each URL a text to be sorted by. */
export type Order = (url: string) => string;

/** What a run has yet to give the queue. It may be lost without harm: the run's log says what is pending. */
export class Outbox {
  #window!: FrontierWindow;
  /** How many of the run's admitted URLs are in line, or being put there by `#liningUp`. */
  #lined = 0;
  #liningUp?: Iterator<void>;
  #early: string[] = [];
  #continuations: Job[] = [];
  #stamp: number = randomInt(2 ** 47);

  constructor(
    private readonly state: Pick<RunState, 'admitted' | 'isPending'>,
    private readonly scratch: Scratch,
  ) {
    this.reset();
  }

  /** Whether `take` would do anything. */
  get hasWork(): boolean {
    const isLiningUp = this.#liningUp !== undefined || this.#lined < this.state.admitted.length;
    return isLiningUp || this.#window.mayHaveMore || this.#early.length + this.#continuations.length > 0;
  }

  /** How many URLs have a job and no answer. */
  get out(): number {
    return this.#window.out;
  }

  /** Changes with each dispatch and each result, which voids the checks sent before. */
  get stamp(): number {
    return this.#stamp;
  }

  noteActivity(): void {
    this.#stamp++;
  }

  /** Every pending URL is to have a job again. */
  reset(): void {
    this.#window = new FrontierWindow(this.scratch, (url) => this.state.isPending(url));
    [this.#lined, this.#liningUp, this.#early, this.#continuations] = [0, undefined, [], []];
  }

  /** A redirect's next hop, or a job to make again. */
  continue(job: Job): void {
    this.#continuations.push(job);
  }

  /** `url` waits in memory for the answer of `leader`, which therefore goes ahead of its turn. */
  follow(url: string, leader: string): void {
    this.#window.setAside(url);
    if (this.#window.takeEarly(leader)) this.#early.push(leader);
  }

  noteHostDown(url: string, { reason, message }: Refusal): void {
    this.#window.noteHostDown(url, { reason, message });
  }

  /** A URL has its answer, which makes room for another. */
  release(url: string): void {
    this.#window.release(url);
  }

  /** With `order`, the URLs that have come since the last time get in line by that, and otherwise as they came. */
  take(order?: Order): Taken & { early: string[]; continuations: Job[] } {
    this.noteActivity();
    if (this.#lined < this.state.admitted.length) this.#liningUp ??= this.#lineUp(order);
    for (let steps = 0; this.#liningUp && steps < URLS_PER_TURN; steps++) {
      if (this.#liningUp.next().done) this.#liningUp = undefined;
    }
    return {
      ...this.#window.take(URLS_PER_TURN),
      early: this.#early.splice(0),
      continuations: this.#continuations.splice(0),
    };
  }

  *#lineUp(order?: Order): Generator<void> {
    const fresh = this.state.admitted.slice(this.#lined, this.state.admitted.length);
    this.#lined = this.state.admitted.length;
    const sorted = this.scratch.sorter<string>();
    for (const url of fresh) {
      if (this.state.isPending(url)) {
        if (order) sorted.add(order(url), url);
        else this.#window.add(url);
      }
      yield;
    }
    for (const url of sorted) yield this.#window.add(url);
  }
}
