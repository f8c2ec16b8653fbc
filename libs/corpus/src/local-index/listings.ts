import type { Table } from '@pagemill/tables';
import { collect, readAhead } from '../concurrency.js';
import type { Store } from '../port.js';
import type { ListingsReader } from '../writer-port.js';
import { ListedUrls, type Part } from './listed-urls.js';
import { SourceListing } from './source-listing.js';

/** The sources' listings. Each is checked against the corpus as it is first opened, by its parts' names. */
export class Listings implements ListingsReader {
  /** While it is, or once that has failed, the index is not fit to be saved. */
  isLoading = false;
  readonly #urls: ListedUrls;
  readonly #opened = new Map<string, SourceListing>();
  /** By source, the parts that earlier writers left in the index. */
  readonly #unchecked = new Map<string, Part[]>();

  constructor(
    table: <Value>(name: string) => Table<Value>,
    seed: number,
    private readonly store: Store,
    private readonly onChange: (listing: SourceListing) => void,
  ) {
    this.#urls = new ListedUrls(table, seed);
    for (const part of this.#urls.parts.values()) {
      if (!this.#unchecked.get(part.source)?.push(part)) this.#unchecked.set(part.source, [part]);
    }
  }

  async open(name: string): Promise<SourceListing> {
    await this.openAll([name]);
    return this.#opened.get(name) as SourceListing;
  }

  async openAll(names: Iterable<string>): Promise<void> {
    const load = async (name: string): Promise<void> => {
      const listing = new SourceListing(name, this.#urls, this.onChange);
      await listing.load(this.store, this.#unchecked.get(name) ?? []);
      this.#unchecked.delete(name);
      this.#opened.set(name, listing);
    };
    const unopened = [...new Set(names)].filter((name) => !this.#opened.has(name));
    this.isLoading = true;
    await collect(readAhead(unopened, load, this.store.local ? 1 : 16));
    this.#urls.lines.endLoading();
    this.#urls.slots.endLoading();
    this.isLoading = false;
  }

  listersOf(url: string): string[] {
    return this.#urls.find(url).flatMap(({ part }) => (this.#opened.has(part.source) ? part.source : []));
  }

  /** Its files are about to be deleted, so they must not be read again. */
  forget(name: string): void {
    for (const part of this.#unchecked.get(name) ?? []) this.#urls.drop(part);
    this.#unchecked.delete(name);
    if (!this.#opened.has(name)) this.#opened.set(name, new SourceListing(name, this.#urls, this.onChange));
    this.#opened.get(name)?.clear();
  }
}
