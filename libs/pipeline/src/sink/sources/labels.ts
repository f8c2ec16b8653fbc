import { isDeepStrictEqual } from 'node:util';
import { commonMeta, type Meta, metaName, metaOf, type SourceOptions, uniteMeta } from '@pagemill/core';
import { type Listed, type Listing, readSources, type Writer } from '@pagemill/corpus';
import type { Run } from '../runs/run.js';
import { CrawlMeta } from './crawl-meta.js';
import type { Label } from './label.js';
import { LabelSuspects } from './label-suspects.js';
import type { RowsView } from './rows.js';

interface Source {
  name: string;
  tags?: Meta;
  columns: string[];
  isCrawl: boolean;
  /** For a crawl, the first URLs on its record. */
  roots?: Map<string, Meta | undefined>;
  inherited?: CrawlMeta;
  /** Where its first URLs have been seen to redirect. */
  moved: Map<string, string>;
}

function columnsIn(meta: Meta, { columns }: Source): Meta | undefined {
  return metaOf(Object.entries(meta).filter(([name]) => columns.includes(name)));
}

/** Works out each document's sources and `meta` from the sources' records, and from what the active runs have read. */
export class Labels {
  readonly #sources = new Map<string, Source>();
  readonly #listings = new Map<string, Listing>();
  readonly suspects: LabelSuspects;
  /** A corpus of one source with no fields does without. */
  #areInUse = false;
  #isRead = false;
  #activeRuns: () => Iterable<Run> = () => [];

  constructor(private readonly writer: Writer) {
    this.suspects = new LabelSuspects(writer, () => this.#areInUse);
  }

  follow(activeRuns: () => Iterable<Run>): void {
    this.#activeRuns = activeRuns;
  }

  /** Whether any document may have a label other than its one source's name. */
  get areInUse(): boolean {
    return this.#areInUse;
  }

  /** Call before a run does anything, with no source staged. */
  async prepare({ settings }: Run): Promise<void> {
    const { store, manifest, listings } = this.writer;
    if (!this.#isRead) {
      for (const { name, options } of await readSources(store, true)) this.setOptions(name, options);
      await this.suspects.load();
      this.#isRead = true;
    }
    const recorded = [...this.#sources.values()];
    const names = new Set([...recorded, ...settings.sources].map(({ name }) => name));
    this.#areInUse ||=
      names.size > 1 ||
      manifest.hasLabels ||
      recorded.some(({ tags, columns }) => tags || columns.length > 0) ||
      settings.sources.some(({ options }) => options.tags || options.meta);
    if (!this.#areInUse) return;
    // What is damaged of a record grants nothing.
    await listings.openAll(names);
    for (const name of names) if (!this.#listings.has(name)) this.#listings.set(name, await listings.open(name));
  }

  setOptions(name: string, { tags = {}, meta = [], crawl = false }: SourceOptions): void {
    const known = this.#sources.get(name);
    const options = { tags: metaOf(Object.entries(tags)), columns: meta.map(metaName), isCrawl: crawl };
    const grantsOtherwise =
      known &&
      (!isDeepStrictEqual([known.tags, known.columns], [options.tags, options.columns]) ||
        (known.columns.length > 0 && known.isCrawl !== crawl));
    if (grantsOtherwise) this.#suspectSource(name);
    this.#sources.set(name, Object.assign(known ?? { name, moved: new Map() }, options));
  }

  noteListingChanged(name: string): void {
    const source = this.#sources.get(name);
    if (!source) return;
    source.inherited = source.roots = undefined;
    // Any of a crawl's pages may now be nearest to another first URL.
    if (source.isCrawl && source.columns.length > 0) this.suspects.addSource(name);
  }

  forgetSource(name: string): void {
    this.#sources.delete(name);
    this.#suspectSource(name);
  }

  noteMovedRoot(name: string, root: string, target: string): void {
    const source = this.#sources.get(name);
    if (!source?.columns.length) return;
    source.moved.set(root, target);
    source.inherited?.addDestination(target, this.#fieldsOf(source, root));
  }

  /** Call when a crawl's first URLs, or where they lead, may have changed. */
  forgetInherited(): void {
    for (const source of this.#sources.values()) source.inherited = undefined;
  }

  /**
   * The label of the document at `url`, which `requested` lead to. Nothing where no source is known to list any of them.
   * Its copies add their sources, but never a value: a copy whose fields differ is about to get its own document.
   */
  of(url: string, requested: readonly string[], copies: readonly string[] = []): Label | undefined {
    if (!this.#areInUse) return undefined;
    const names = new Set<string>();
    const own: (Meta | undefined)[] = [];
    const ofCopies: (Meta | undefined)[] = [];
    const isCopy = new Set(copies);
    for (const each of requested.includes(url) ? requested : [url, ...requested]) {
      const sources = this.#sourcesOf(each);
      if (sources.length === 0) continue;
      for (const { name } of sources) names.add(name);
      const meta = uniteMeta(sources.flatMap((source) => [source.tags, this.#fieldsOf(source, each)]));
      (isCopy.has(each) ? ofCopies : own).push(meta);
    }
    if (names.size === 0) return undefined;
    return { sources: [...names].sort(), meta: own.length > 0 ? uniteMeta(own) : commonMeta(ofCopies) };
  }

  /** What is still due of the label of a document that its sources have given up: its columns, and their present tags. */
  renewed({ sources, meta = {} }: Label): Label {
    const values = sources.flatMap((name) => {
      const source = this.#sources.get(name);
      return source ? [source.tags, columnsIn(meta, source)] : [];
    });
    return { sources, meta: uniteMeta(values) };
  }

  /** What an active run has found of a source is not on its record until that run ends. */
  #suspectSource(name: string): void {
    const isBeingRead = [...this.#activeRuns()].some(({ settings, state }) =>
      settings.sources.some((source, index) => source.name === name && state.sources[index].size > 0),
    );
    if (isBeingRead) this.suspects.addAll();
    else this.suspects.addSource(name);
  }

  #sourcesOf(url: string): Source[] {
    const sources = this.writer.listings.listersOf(url).flatMap((name) => this.#sources.get(name) ?? []);
    for (const { state, settings } of this.#activeRuns()) {
      for (const index of state.sourcesOf(url)) {
        const source = this.#sources.get(settings.sources[index].name);
        if (source && !sources.includes(source)) sources.push(source);
      }
    }
    return sources;
  }

  /** The rows that active runs have read of a source. They replace those on record, and the latest run's come first. */
  #freshRows({ name }: Source): RowsView[] {
    return [...this.#activeRuns()].flatMap((run) => run.rowsOf(name) ?? []).reverse();
  }

  #fieldsOf(source: Source, url: string): Meta | undefined {
    if (source.columns.length === 0) return undefined;
    const fresh = this.#freshRows(source);
    const rows = fresh.find((layer) => layer.has(url));
    const [, depth, recorded] = (!rows && this.#listings.get(source.name)?.get(url)) || [];
    const inherits = !rows && !recorded && source.isCrawl && depth !== 0;
    const meta = inherits ? this.#inheritedBy(source, url, fresh) : (rows?.get(url) ?? recorded);
    return meta && columnsIn(meta, source);
  }

  #inheritedBy(source: Source, url: string, fresh: RowsView[]): Meta | undefined {
    source.roots ??= rootsIn(this.#listings.get(source.name) ?? []);
    source.inherited ??= new CrawlMeta(
      new Map([source.roots, ...fresh.toReversed()].flatMap((layer) => [...layer])),
      (root) => [source.moved.get(root) ?? this.writer.manifest.reachedVia(root).map((entry) => entry.url)].flat(),
    );
    return source.inherited.of(url);
  }
}

function rootsIn(listing: Iterable<Listed>): Map<string, Meta | undefined> {
  const roots = new Map<string, Meta | undefined>();
  for (const [url, depth, meta] of listing) if (meta || depth === 0) roots.set(url, meta);
  return roots;
}
