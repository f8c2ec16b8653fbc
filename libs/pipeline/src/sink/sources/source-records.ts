import { isSameMeta, type Meta, type Reason } from '@pagemill/core';
import {
  readSourceListing,
  readSourceRecord,
  readSources,
  readSourceUrls,
  type SourceListing,
  type Writer,
} from '@pagemill/corpus';
import { canBeReread } from '../../messages.js';
import type { Documents } from '../documents.js';
import type { Run } from '../runs/run.js';
import type { SourceView } from './source-state.js';

/** Why a source that this run read may still have URLs that it did not give. */
function doubtAbout(run: Run, source: SourceView): string | undefined {
  if (source.unreadable || source.size === 0) return 'it could not be read whole';
  if (!source.isCrawl) return undefined;
  if (run.state.pending > 0 || source.sitesAtLimit().length > 0) return 'its crawl did not reach every page';
  return source.gap && `its crawl missed the links of ${source.gap}`;
}

/** Which URLs each source has led to. That is what a refresh revisits, and what keeps a document from being pruned. */
export class SourceRecords {
  constructor(
    private readonly writer: Writer,
    private readonly documents: Documents,
    private readonly activeRuns: () => Iterable<Run>,
  ) {}

  /** The URLs on a source's record, each with its crawl depth. */
  async entriesOf(name: string): Promise<Iterable<[url: string, depth: number]>> {
    return (await readSourceUrls(this.writer.store, name)).entries();
  }

  async urlsOf(name: string): Promise<Iterable<string>> {
    return (await readSourceUrls(this.writer.store, name)).keys();
  }

  /** Tells whether a URL is on a source's record. */
  async lookupIn(name: string): Promise<(url: string) => boolean> {
    const urls = await readSourceUrls(this.writer.store, name);
    return (url) => urls.has(url);
  }

  /** Adds what a run has found to its sources' records, less the URLs that were pruned. */
  async save(run: Run, pruned: ReadonlyMap<number, string[]> = new Map()): Promise<void> {
    for (const [index, { name, options, firstPageOnly }] of run.settings.sources.entries()) {
      const listing = await readSourceListing(this.writer.store, name);
      const { depths, meta } = listing;
      const found = run.state.sources[index];
      const gone = pruned.get(index) ?? [];
      const losesColumns = meta.size > 0 && !options.meta && !firstPageOnly;
      let isChanged = depths.size === 0 || pruned.has(index) || losesColumns;
      if (losesColumns) meta.clear();
      for (const [url, foundAt] of found.urls()) {
        const depth = found.rows.has(url) ? 0 : foundAt;
        // A page that is now only linked to inherits its fields.
        if (depth > 0) meta.delete(url);
        isChanged ||= depths.get(url) !== depth;
        depths.set(url, depth);
      }
      for (const [url, fields] of found.rows) {
        isChanged ||= !isSameMeta(meta.get(url), fields);
        if (fields) meta.set(url, fields);
        else meta.delete(url);
      }
      for (const url of gone) depths.delete(url);
      if (isChanged) this.#write(name, listing, gone);
      this.#correctEarlierRuns(run, name, found.rows);
    }
  }

  /** For an outdated run. Under a depth limit, links wait for their level, so not all were on record when it stopped. */
  async saveWaitingLinks({ settings, state }: Run): Promise<void> {
    for (const [index, { name, options }] of settings.sources.entries()) {
      if (options.depth === undefined) continue;
      const listing = await readSourceListing(this.writer.store, name);
      const links = [...state.sources[index].urls()].filter(([url, depth]) => depth > 0 && !listing.depths.has(url));
      // A source with no URLs on record has been removed.
      if (links.length === 0 || listing.depths.size === 0) continue;
      for (const [url, depth] of links) listing.depths.set(url, depth);
      this.#write(name, listing);
    }
  }

  /** A run that began earlier may end later, and must not put back the values that it read. */
  #correctEarlierRuns(run: Run, name: string, rows: SourceView['rows']): void {
    for (const earlier of this.activeRuns()) {
      if (earlier === run) return;
      const source = earlier.settings.sources.findIndex((each) => each.name === name);
      const stale = earlier.state.sources[source]?.rows;
      if (!stale?.size) continue;
      const urls = [...rows.keys()].filter((url) => stale.has(url) && !isSameMeta(stale.get(url), rows.get(url)));
      const meta = urls.map((url) => rows.get(url) ?? null);
      if (urls.length > 0) earlier.record({ type: 'rows', source, urls, meta, replaces: true });
    }
  }

  /** Puts URLs back on a source's record with their fields, if the corpus still has that source. */
  async restore(name: string, urls: ReadonlyMap<string, Meta | undefined>): Promise<void> {
    const source = await readSourceRecord(this.writer.store, name);
    const listing = await readSourceListing(this.writer.store, name);
    const missing = [...urls].filter(([url]) => !listing.depths.has(url));
    if (!source || missing.length === 0) return;
    for (const [url, meta] of missing) {
      listing.depths.set(url, source.options.crawl && !source.options.meta ? 1 : 0);
      if (meta && source.options.meta) listing.meta.set(url, meta);
    }
    this.#write(name, listing);
  }

  #write(name: string, listing: SourceListing, gone?: string[]): void {
    this.writer.saveSourceUrls(name, listing.depths, listing.meta);
    this.documents.labels.setListing(name, listing, gone);
  }

  /** By source, the recorded URLs that a source no longer has, where this run read it whole. */
  async departed(run: Run): Promise<Map<number, string[]>> {
    const departed = new Map<number, string[]>();
    for (const [index, source] of run.settings.sources.entries()) {
      if (run.settings.kind === 'ingest' ? source.firstPageOnly : !canBeReread(source)) continue;
      const found = run.state.sources[index];
      const urls = [...(await this.urlsOf(source.name))].filter((url) => found.depthOf(url) === undefined);
      const doubt = urls.length > 0 ? doubtAbout(run, found) : undefined;
      if (doubt) run.notice(`${source.name} was not pruned: ${doubt}`);
      else if (urls.length > 0) departed.set(index, urls);
    }
    return departed;
  }

  /** The named sources are giving `urls` up. Marks for removal the documents that no other source, and no run, has any use for. */
  async giveUp(run: Run, urls: string[], sources: ReadonlySet<string>, reason: Reason): Promise<void> {
    if (urls.length === 0) return;
    const { documents } = this;
    const unwanted = new Set(urls.flatMap((url) => [url, ...documents.reachedBy(url).map((entry) => entry.url)]));
    for (const { name } of await readSources(this.writer.store)) {
      if (!sources.has(name)) for (const url of await this.urlsOf(name)) unwanted.delete(url);
    }
    for (const { state } of this.activeRuns()) for (const url of unwanted) if (state.has(url)) unwanted.delete(url);

    for (const url of new Set(urls)) {
      if (!unwanted.has(url)) continue;
      // A source may have come to list the document itself, without its having answered yet.
      for (const entry of documents.reachedBy(url)) if (!unwanted.has(entry.url)) documents.link(entry.url, entry.url);
      const toRemove = documents.ownedBy(url);
      documents.unlink(url);
      if (toRemove.length > 0) run.remove({ url, documents: toRemove, reason, batch: documents.batch });
    }
  }
}
