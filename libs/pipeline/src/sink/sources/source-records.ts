import { isSameMeta, type Meta, type Reason } from '@pagemill/core';
import { inGroups, type Listing, readSourceRecord, readSources, type Writer } from '@pagemill/corpus';
import { type List, yielding } from '@pagemill/tables';
import { canBeReread } from '../../messages.js';
import type { Documents } from '../documents.js';
import { ENTRY, type Pace } from '../ending/pace.js';
import type { Run } from '../runs/run.js';
import type { RowsView } from './rows.js';
import type { SourceView } from './source-state.js';

const ROWS_PER_RECORD = 5000;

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

  async open(name: string): Promise<Listing> {
    const listing = await this.writer.listings.open(name);
    if (listing.damage) throw listing.damage;
    return listing;
  }

  /** Adds what a run has found to its sources' records, less the URLs that were pruned. */
  async save(run: Run, pruned: ReadonlyMap<number, Iterable<string>> = new Map()): Promise<void> {
    const { labels } = this.documents;
    await this.writer.listings.openAll(run.settings.sources.map(({ name }) => name));
    for (const [index, { name, options, firstPageOnly }] of run.settings.sources.entries()) {
      const listing = await this.open(name);
      const found = run.state.sources[index];
      listing.ensureStored();
      const hadMeta = listing.hasMeta;
      if (hadMeta && !options.meta && !firstPageOnly) {
        for await (const [url, depth] of yielding(listing)) if (listing.set(url, depth)) labels.suspects.addUrl(url);
      }
      for await (const [url, depth] of yielding(found.urls())) {
        const hasRow = found.rows.has(url);
        // A page that is now only linked to inherits its fields.
        const meta = hasRow ? found.rows.get(url) : depth === 0 && hadMeta ? listing.get(url)?.[2] : undefined;
        // A row may have counted for a while, though a later run has put back the one on record.
        if (listing.set(url, hasRow ? 0 : depth, meta) || hasRow) labels.suspects.addUrl(url);
      }
      for await (const url of yielding(pruned.get(index) ?? [])) {
        listing.delete(url);
        labels.suspects.addUrl(url);
      }
      labels.noteListingChanged(name);
      await this.#correctEarlierRuns(run, name, found.rows);
    }
  }

  /** For an outdated run. Under a depth limit, links wait for their level, so not all were on record when it stopped. */
  async saveWaitingLinks({ settings, state }: Run): Promise<void> {
    for (const [index, { name, options }] of settings.sources.entries()) {
      const listing = options.depth === undefined ? undefined : await this.open(name);
      // A source with no URLs on record has been removed.
      if (!listing?.size) continue;
      for await (const [url, depth] of yielding(state.sources[index].urls())) {
        if (depth > 0 && !listing.get(url)) listing.set(url, depth);
      }
    }
  }

  /** A run that began earlier may end later, and must not put back the values that it read. */
  async #correctEarlierRuns(run: Run, name: string, rows: RowsView): Promise<void> {
    for (const earlier of this.activeRuns()) {
      if (earlier === run) return;
      const source = earlier.settings.sources.findIndex((each) => each.name === name);
      const stale = earlier.state.sources[source]?.rows;
      if (!stale?.size) continue;
      for await (const group of inGroups(rows, ROWS_PER_RECORD)) {
        const changed = group.filter(([url, meta]) => stale.has(url) && !isSameMeta(stale.get(url), meta));
        const [urls, meta] = [changed.map(([url]) => url), changed.map(([, fields]) => fields ?? null)];
        if (urls.length > 0) earlier.record({ type: 'rows', source, urls, meta, replaces: true });
      }
    }
  }

  /** Puts URLs back on a source's record with their fields, if the corpus still has that source. */
  async restore(name: string, urls: Iterable<[url: string, meta?: Meta]>): Promise<void> {
    const { options } = (await readSourceRecord(this.writer.store, name)) ?? {};
    if (!options) return;
    const listing = await this.open(name);
    for await (const [url, meta] of yielding(urls)) {
      if (listing.get(url)) continue;
      listing.set(url, options.crawl && !options.meta ? 1 : 0, options.meta ? meta : undefined);
      this.documents.labels.suspects.addUrl(url);
    }
    this.documents.labels.noteListingChanged(name);
  }

  /** By source, the recorded URLs that a source no longer has, where this run read it whole. */
  async departed(run: Run): Promise<Map<number, List<string>>> {
    const departed = new Map<number, List<string>>();
    for (const [index, source] of run.settings.sources.entries()) {
      if (run.settings.kind === 'ingest' ? source.firstPageOnly : !canBeReread(source)) continue;
      const found = run.state.sources[index];
      const urls = run.scratch.list<string>();
      for await (const [url] of yielding(await this.open(source.name)))
        if (found.depthOf(url) === undefined) urls.push(url);
      const doubt = urls.length > 0 ? doubtAbout(run, found) : undefined;
      if (doubt) run.notice(`${source.name} was not pruned: ${doubt}`);
      else if (urls.length > 0) departed.set(index, urls);
    }
    return departed;
  }

  /** The named sources are giving their URLs up. Marks for removal the documents that no other source, and no run, has any use for. */
  async giveUp(run: Run, bySource: ReadonlyMap<string, Iterable<string>>, reason: Reason, pace: Pace): Promise<void> {
    if (bySource.size === 0) return;
    const { documents, writer } = this;
    const others = new Set(
      (await readSources(writer.store)).map(({ name }) => name).filter((name) => !bySource.has(name)),
    );
    await writer.listings.openAll(others);
    for (const name of others) await this.open(name);
    const isWanted = (url: string): boolean =>
      writer.listings.listersOf(url).some((name) => others.has(name)) ||
      [...this.activeRuns()].some(({ state }) => state.sourcesOf(url).length > 0);

    for (const urls of bySource.values()) {
      for await (const url of yielding(urls)) {
        if (run.state.has(url) || isWanted(url)) continue;
        // A source may have come to list the document itself, without its having answered yet.
        for (const entry of documents.reachedBy(url)) if (isWanted(entry.url)) documents.link(entry.url, entry.url);
        const toRemove = documents.ownedBy(url);
        documents.unlink(url);
        if (toRemove.length > 0) run.remove({ url, documents: toRemove, reason, batch: documents.batch });
        await pace(0, ENTRY);
      }
    }
  }
}
