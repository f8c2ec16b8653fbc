import { commonMeta, type Meta, metaName, metaOf, type SourceOptions, uniteMeta } from '@pagemill/core';
import { readAhead, readSourceListing, readSources, type SourceListing, type Writer } from '@pagemill/corpus';
import type { Run } from '../runs/run.js';
import { CrawlMeta } from './crawl-meta.js';
import type { Label } from './label.js';

interface Source {
  name: string;
  tags?: Meta;
  columns: string[];
  isCrawl: boolean;
  /** The fields on its record, and each of a crawl's first URLs. */
  rows: Map<string, Meta | undefined>;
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
  /** By URL, the sources that have it on record. A corpus of one source with no fields does without. */
  #listers?: Map<string, Source | Source[]>;
  #isRead = false;
  #activeRuns: () => Iterable<Run> = () => [];

  constructor(private readonly writer: Pick<Writer, 'store' | 'manifest' | 'lookups'>) {}

  follow(activeRuns: () => Iterable<Run>): void {
    this.#activeRuns = activeRuns;
  }

  /** Whether any document may have a label other than its one source's name. */
  get areInUse(): boolean {
    return this.#listers !== undefined;
  }

  /** Call before a run does anything, with no source staged. */
  async prepare({ settings }: Run): Promise<void> {
    const { store, manifest } = this.writer;
    let isLabelled = false;
    if (!this.#isRead) {
      for (const { name, options } of await readSources(store, true)) this.setOptions(name, options);
      for (const { meta, sources } of manifest.values()) isLabelled ||= Boolean(meta || sources);
      this.#isRead = true;
    }
    if (this.#listers) return;
    const recorded = [...this.#sources.values()];
    const names = new Set([...recorded, ...settings.sources].map(({ name }) => name));
    isLabelled ||= recorded.some(({ tags, columns }) => tags || columns.length > 0);
    if (names.size <= 1 && !isLabelled && !settings.sources.some(({ options }) => options.tags || options.meta)) return;
    this.#listers = new Map();
    // A damaged record grants nothing.
    const read = async ({ name }: Source): Promise<void> =>
      this.setListing(name, await readSourceListing(store, name, true));
    for await (const _ of readAhead(recorded, read));
  }

  setOptions(name: string, { tags = {}, meta = [], crawl = false }: SourceOptions): void {
    const source = this.#sources.get(name) ?? { name, rows: new Map(), moved: new Map() };
    const options = { tags: metaOf(Object.entries(tags)), columns: meta.map(metaName), isCrawl: crawl };
    this.#sources.set(name, Object.assign(source, options));
  }

  /** Takes in a source's new record, which has lost the URLs in `gone`. */
  setListing(name: string, { depths, meta }: SourceListing, gone: string[] = []): void {
    const source = this.#sources.get(name);
    if (!source || !this.#listers) return;
    source.inherited = undefined;
    for (const url of gone)
      this.#setListers(
        url,
        this.#listersOf(url).filter((each) => each !== source),
      );
    source.rows = new Map();
    for (const [url, depth] of depths) {
      const listers = this.#listersOf(url);
      if (!listers.includes(source)) this.#setListers(url, [...listers, source]);
      if (meta.has(url) || (source.isCrawl && depth === 0)) source.rows.set(url, meta.get(url));
    }
  }

  forgetSource(name: string): void {
    this.#sources.delete(name);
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
    if (!this.#listers) return undefined;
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

  #listersOf(url: string): Source[] {
    return [this.#listers?.get(url) ?? []].flat();
  }

  #setListers(url: string, sources: Source[]): void {
    // The manifest's string is in memory already.
    const key = this.writer.manifest.get(url)?.url ?? url;
    if (sources.length === 0) this.#listers?.delete(key);
    else this.#listers?.set(key, sources.length === 1 ? sources[0] : sources);
  }

  #sourcesOf(url: string): Source[] {
    const sources = this.#listersOf(url).filter((source) => this.#sources.get(source.name) === source);
    for (const { state, settings } of this.#activeRuns()) {
      for (const index of state.sourcesOf(url)) {
        const source = this.#sources.get(settings.sources[index].name);
        if (source && !sources.includes(source)) sources.push(source);
      }
    }
    return sources;
  }

  /** The rows that active runs have read of a source. They replace those on record, and the latest run's come first. */
  #freshRows({ name }: Source): ReadonlyMap<string, Meta | undefined>[] {
    return [...this.#activeRuns()].flatMap((run) => run.rowsOf(name) ?? []).reverse();
  }

  #fieldsOf(source: Source, url: string): Meta | undefined {
    if (source.columns.length === 0) return undefined;
    const layers = [...this.#freshRows(source), source.rows];
    const rows = layers.find((layer) => layer.has(url));
    const meta = rows ? rows.get(url) : source.isCrawl ? this.#inheritedBy(source, url, layers) : undefined;
    return meta && columnsIn(meta, source);
  }

  #inheritedBy(source: Source, url: string, layers: ReadonlyMap<string, Meta | undefined>[]): Meta | undefined {
    source.inherited ??= new CrawlMeta(new Map(layers.toReversed().flatMap((layer) => [...layer])), (root) =>
      [source.moved.get(root) ?? this.writer.lookups.reachedVia(root)].flat(),
    );
    return source.inherited.of(url);
  }
}
