import { randomInt } from 'node:crypto';
import type { Job } from '../../messages.js';

/** What a run has yet to give the queue. It may be lost without harm: the run's log says what is pending. */
export class Outbox {
  #urls: string[] = [];
  #continuations: Job[] = [];
  #stamp: number = randomInt(2 ** 47);

  get isEmpty(): boolean {
    return this.#urls.length === 0 && this.#continuations.length === 0;
  }

  /** Changes with each dispatch and each result, which voids the checks sent before. */
  get stamp(): number {
    return this.#stamp;
  }

  noteActivity(): void {
    this.#stamp++;
  }

  /** URLs that have no job yet. */
  add(urls: Iterable<string>): void {
    for (const url of urls) this.#urls.push(url);
  }

  /** A redirect's next hop, or a job to make again. */
  continue(job: Job): void {
    this.#continuations.push(job);
  }

  take(): { urls: string[]; continuations: Job[] } {
    this.noteActivity();
    return { urls: this.#urls.splice(0), continuations: this.#continuations.splice(0) };
  }
}
