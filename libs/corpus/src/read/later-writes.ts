import { Scratch } from '@pagemill/tables';
import pLimit from 'p-limit';
import { readChanges } from '../change-log.js';
import { orDamage } from '../errors.js';
import { readLastIntent } from '../journal.js';
import type { Store } from '../port.js';

/** Tells a file that a writer has touched since a reader's cursor from a damaged one. Readers take no claim. */
export class LaterWrites {
  readonly #store: Store;
  readonly #keys = new Scratch().table<true>();
  readonly #inTurn = pLimit(1);
  #seq: number;
  #looks = 0;

  constructor(store: Store, cursor: number) {
    this.#store = store;
    this.#seq = cursor;
  }

  /** Ask after reading the file. */
  async include(key: string): Promise<boolean> {
    const looksBefore = this.#looks;
    // Questions that wait together share the next look.
    await this.#inTurn(async () => {
      if (!this.#keys.has(key) && this.#looks === looksBefore) await orDamage(this.#look());
    });
    return this.#keys.has(key);
  }

  /** A batch is in the journal until it is in the log, so in this order none is missed. */
  async #look(): Promise<void> {
    this.#looks++;
    for (const { key } of (await readLastIntent(this.#store))?.writes ?? []) this.#keys.set(key, true);
    for await (const changes of readChanges(this.#store, { since: this.#seq })) {
      for (const { key } of changes) this.#keys.set(key, true);
      this.#seq = changes[changes.length - 1].seq;
    }
  }
}
