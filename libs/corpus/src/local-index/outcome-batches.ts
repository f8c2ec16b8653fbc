import type { Table } from '@pagemill/tables';
import type { Manifest } from '../manifest.js';
import type { ManifestEntry, OutcomeRecord } from '../records.js';

/** Which batches logged a URL's last outcomes. For most, the document's `checkedIn` tells, and nothing is written here. */
export class OutcomeBatches {
  readonly #own: Table<number>;
  /** By document, for the outcomes of other URLs that led to it. */
  readonly #led: Table<number>;

  constructor(
    table: <Value>(name: string) => Table<Value>,
    private readonly manifest: Manifest,
  ) {
    this.#own = table('outcomes');
    this.#led = table('outcomes-led');
  }

  of(url: string): number[] {
    return [this.#own.get(url), this.#led.get(url), this.manifest.get(url)?.checkedIn].flatMap((batch) => batch ?? []);
  }

  note({ url, document }: OutcomeRecord, batch: number): void {
    if (this.manifest.get(url)?.checkedIn !== batch) this.#own.set(url, batch);
    if (document) this.#led.set(document, batch);
  }

  /** Call before an entry loses its `checkedIn`. */
  keep({ url, checkedIn = 0 }: ManifestEntry): void {
    if (checkedIn > (this.#own.get(url) ?? 0)) this.#own.set(url, checkedIn);
  }
}
