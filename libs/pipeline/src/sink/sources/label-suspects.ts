import { areLabelsCurrent, markLabels, type Writer } from '@pagemill/corpus';
import type { OrderedTable, Scratch } from '@pagemill/tables';

/** The documents whose labels may be out of date. A run's end looks at these, and not at the whole corpus. */
export class LabelSuspects {
  #areAll = false;
  /** Whether the corpus says that no earlier writer left any. */
  #isMarked = false;
  readonly #sources = new Set<string>();
  #noted?: { scratch: Scratch; urls: OrderedTable<string> };

  constructor(
    private readonly writer: Pick<Writer, 'store' | 'manifest' | 'listings' | 'saveFile' | 'openScratch'>,
    private readonly areInUse: () => boolean,
  ) {}

  async load(): Promise<void> {
    this.#isMarked = await areLabelsCurrent(this.writer.store);
    if (this.writer.manifest.size === 0) this.#mark();
    this.#areAll ||= !this.#isMarked;
  }

  addAll(): void {
    this.#areAll = true;
  }

  /** All that a source lists. */
  addSource(name: string): void {
    this.#sources.add(name);
  }

  /** Its document, and those that it leads to. */
  addUrl(url: string): void {
    if (this.#areAll || !this.areInUse()) return;
    if (!this.#noted) {
      const scratch = this.writer.openScratch();
      this.#noted = { scratch, urls: scratch.orderedTable() };
    }
    this.#noted.urls.set(url, url);
  }

  /** Their URLs. Once these have been dealt with, none is suspect any more. */
  async *drain(): AsyncGenerator<Iterable<string>> {
    const { manifest, listings } = this.writer;
    function* urlsOf<Item>(items: Iterable<Item>, urlOf: (item: Item) => string): Generator<string> {
      for (const item of items) yield urlOf(item);
    }
    if (this.#areAll) yield urlsOf(manifest.values(), ({ url }) => url);
    else for (const name of this.#sources) yield urlsOf(await listings.open(name), ([url]) => url);
    if (this.#noted) yield this.#noted.urls.values();
    this.close();
    this.#sources.clear();
    this.#areAll = false;
    this.#mark();
  }

  close(): void {
    this.#noted?.scratch.close();
    this.#noted = undefined;
  }

  #mark(): void {
    if (!this.#isMarked) markLabels(this.writer, true);
    this.#isMarked = true;
  }
}
