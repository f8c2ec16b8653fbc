import type { DistrustedHosts, DocumentContent, Exclusions, Freshness, ManifestEntry, Writer } from '@pagemill/corpus';
import { markGone, sourcesOf, wasGone } from '@pagemill/corpus';
import { hostOf } from '@pagemill/sources';
import { withoutPort } from '../options.js';
import type { Label } from './sources/label.js';
import { Labels } from './sources/labels.js';

/** A whole site may redirect to its home page, or copy it; that page's line in the manifest must stay short. */
const MAX_REDIRECTING = 20;
const MAX_COPIES = 1000;

export type Entry = Readonly<ManifestEntry>;

/** The URLs from sources that lead to a document. */
export function requestedUrlsOf(entry: Entry): readonly string[] {
  return entry.via ?? [entry.url];
}

/** As the manifest holds them. */
function viaOf(url: string, requested: readonly string[]): string[] | undefined {
  return requested.length === 1 && requested[0] === url ? undefined : [...requested];
}

function without(urls: string[] | undefined, url: string): string[] | undefined {
  if (!urls?.includes(url)) return urls;
  return urls.length > 1 ? urls.filter((each) => each !== url) : undefined;
}

/** Whether `requested` leads to a document, and other URLs do too. */
function isShared(entry: Entry, requested: string): boolean {
  const known = requestedUrlsOf(entry);
  return known.length > 1 && known.includes(requested);
}

function viaWith(url: string, entry: Entry | undefined, requested: string): string[] | undefined {
  const known = entry ? requestedUrlsOf(entry) : [];
  const isFull = known.length >= MAX_REDIRECTING + (entry?.copies?.length ?? 0);
  return known.includes(requested) || (isFull && requested !== url) ? entry?.via : viaOf(url, [...known, requested]);
}

/** The corpus's documents, with the URLs that lead to each and the URLs that may never be stored. */
export class Documents {
  readonly labels: Labels;
  readonly #excludedUrls: Set<string>;
  readonly #excludedHosts: Set<string>;
  /** What has been asked of the store for the messages in hand: texts by their seq, and marks by URL. */
  readonly #texts = new Map<number, Promise<DocumentContent | undefined>>();
  readonly #goneMarks = new Map<string, Promise<boolean>>();

  constructor(
    private readonly writer: Writer,
    exclusions: Exclusions,
    readonly distrustedHosts: Pick<DistrustedHosts, 'has' | 'add'> = new Set<string>(),
  ) {
    this.labels = new Labels(writer);
    this.#excludedUrls = new Set(exclusions.urls);
    this.#excludedHosts = new Set(exclusions.hosts);
  }

  get size(): number {
    return this.writer.manifest.size;
  }

  /** The place in the log that answers and removals are ordered by. */
  get batch(): number {
    return this.writer.batch;
  }

  get(url: string): Entry | undefined {
    return this.writer.manifest.get(url);
  }

  all(): Iterable<Entry> {
    return this.writer.manifest.values();
  }

  countOnHost(host: string): number {
    return this.writer.manifest.countOnHost(host);
  }

  /** The documents that have this text, but for the one at `url`. */
  withText(textHash: string, url: string): Entry[] {
    return this.writer.manifest.withText(textHash).filter((entry) => entry.url !== url);
  }

  /** The document that stands for the page at `url`, where that is a copy. */
  originalOf(url: string): Entry | undefined {
    return this.writer.manifest.originalsOf(url).at(-1);
  }

  leadsElsewhere(url: string): boolean {
    return this.writer.manifest.reachedVia(url).length > 0;
  }

  /** The document at `url`, and those that it has redirected to or is a copy of. */
  reachedBy(url: string): Entry[] {
    return [this.get(url) ?? [], this.writer.manifest.reachedVia(url)].flat();
  }

  /** The documents that nothing but `url` leads to. */
  ownedBy(url: string): string[] {
    return this.reachedBy(url).flatMap((entry) =>
      requestedUrlsOf(entry).every((each) => each === url) ? entry.url : [],
    );
  }

  /** What a document holds, unless its file is damaged. */
  read({ url, seq }: Entry): Promise<DocumentContent | undefined> {
    const text = this.#texts.get(seq) ?? this.writer.read(url);
    this.#texts.set(seq, text);
    return text;
  }

  /** Whether a URL's document was once removed as gone. */
  wasGone(url: string): Promise<boolean> {
    const mark = this.#goneMarks.get(url) ?? wasGone(this.writer.store, url);
    this.#goneMarks.set(url, mark);
    return mark;
  }

  forgetReads(): void {
    this.#texts.clear();
    this.#goneMarks.clear();
  }

  markGone(url: string): void {
    markGone(this.writer, url);
  }

  put(document: Omit<Parameters<Writer['put']>[0], 'via' | 'copies'>, requested: string, run: string): void {
    const stored = this.get(document.url);
    const via = viaWith(document.url, stored, requested);
    const copies = without(stored?.copies, requested);
    // Its label was worked out from the links that it had, and from `requested`, for which it may have no room.
    if (stored && (copies !== stored.copies || !requestedUrlsOf(stored).includes(requested)))
      this.labels.suspects.addUrl(document.url);
    this.replace({ ...document, via, copies }, run);
  }

  /** What the document at `url` is due from its sources, once `arriving` lead to it too. Unlisted, it keeps what it has. */
  labelOf(url: string, arriving: readonly string[] = []): Label | undefined {
    if (!this.labels.areInUse) return undefined;
    const entry = this.get(url);
    const label = this.labels.of(url, [...(entry?.via ?? []), ...arriving], entry?.copies);
    return label ?? (entry && { sources: sourcesOf(entry), meta: entry.meta });
  }

  /** Stores a document with the very links that it is given. */
  replace(document: Parameters<Writer['put']>[0], run: string): void {
    this.dropCopy(document.url);
    this.writer.put(document, run);
  }

  update(url: string, news: Partial<Freshness>): void {
    const entry = this.get(url);
    if (!entry) return;
    const next = { ...entry, ...news };
    if (next.via !== entry.via || next.copies !== entry.copies) this.labels.suspects.addUrl(url);
    this.writer.touch(url, next);
  }

  /** Notes that `requested` leads to a stored document's own page, and what was learned on the way. */
  link(url: string, requested: string, news?: Partial<Freshness>): void {
    const entry = this.get(url);
    const [via, copies] = [viaWith(url, entry, requested), without(entry?.copies, requested)];
    if (news || via !== entry?.via || copies !== entry?.copies) this.update(url, { ...news, via, copies });
  }

  /** Notes that `requested` has led to `reached`, which is the document's own page or a copy of it. */
  linkThrough(url: string, reached: string, requested: string): void {
    if (this.originalOf(reached)?.url === url) this.addCopy(url, reached, [requested]);
    else this.link(url, requested);
  }

  /** Notes that `requested` no longer leads to the documents that it shared with other URLs, but for `kept`. */
  unlink(requested: string, kept?: string): void {
    if (kept === requested && !this.leadsElsewhere(requested)) return;
    for (const entry of this.reachedBy(requested)) {
      if (entry.url !== kept && isShared(entry, requested)) this.#detach(entry, requested);
    }
  }

  /** Notes that the page at `copy`, which `requested` leads to, has the text of the document at `url`. */
  addCopy(url: string, copy: string, requested: readonly string[]): void {
    for (const each of new Set([copy, ...requested])) {
      const { copies = [] } = this.get(url) ?? {};
      if (each === url || copies.includes(each) || copies.length >= MAX_COPIES) continue;
      this.dropCopy(each);
      this.update(url, { copies: [...copies, each] });
    }
    for (const each of requested) {
      const entry = this.get(url);
      const via = each === url || entry?.copies?.includes(each) ? viaWith(url, entry, each) : entry?.via;
      if (via !== entry?.via) this.update(url, { via });
    }
  }

  dropCopy(copy: string): void {
    for (const entry of this.writer.manifest.originalsOf(copy)) this.#detach(entry, copy);
  }

  /** Removes a document whose text another has, and leads its URLs there. */
  merge(entry: Entry, into: string, run: string): void {
    this.remove(entry.url, run);
    for (const copy of entry.copies ?? []) this.addCopy(into, copy, []);
    this.addCopy(into, entry.url, requestedUrlsOf(entry));
  }

  /** With `erase`, it leaves no version in the history. */
  remove(url: string, run: string, erase?: boolean): void {
    this.writer.remove(url, run, erase);
  }

  isExcluded(url: string): boolean {
    if (this.#excludedUrls.has(url)) return true;
    if (this.#excludedHosts.size === 0) return false;
    const host = hostOf(url);
    return this.#excludedHosts.has(host) || this.#excludedHosts.has(withoutPort(host));
  }

  setExcluded({ urls, hosts }: Exclusions, excluded: boolean): void {
    const action = excluded ? 'add' : 'delete';
    for (const url of urls) this.#excludedUrls[action](url);
    for (const host of hosts) this.#excludedHosts[action](host);
    this.writer.saveExclusions({ urls: [...this.#excludedUrls], hosts: [...this.#excludedHosts] });
  }

  /** A copy that stayed in `via` would pass for a redirect, and give the document its `meta`. */
  #detach(entry: Entry, url: string): void {
    const others = requestedUrlsOf(entry).filter((each) => each !== url);
    const via = isShared(entry, url) ? viaOf(entry.url, others) : entry.via;
    this.update(entry.url, { via, copies: without(entry.copies, url) });
  }
}
