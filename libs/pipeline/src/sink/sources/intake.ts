import { isDeepStrictEqual } from 'node:util';
import { extractionSettings, type SourceOptions } from '@pagemill/core';
import { inGroups, type Listing, readSourceRecord, type Writer } from '@pagemill/corpus';
import { isWebUrl } from '@pagemill/sources';
import { sortable, yielding } from '@pagemill/tables';
import { canBeReread, type Message, type RunSource, type Seeds } from '../../messages.js';
import { addLogin } from '../../secrets.js';
import type { Documents } from '../documents.js';
import { type Commit, pacing, RECORD } from '../ending/pace.js';
import { exclude } from '../ending/remove-by-hand.js';
import type { Run } from '../runs/run.js';
import type { SourceRecords } from './source-records.js';

const URLS_PER_RECORD = 5000;
/** The options that decide what a source holds. Losing one unawares would change the corpus. */
const SHAPING = [
  'crawl',
  'sitemap',
  'match',
  'exclude',
  'depth',
  'selector',
  'excludeSelector',
  'charset',
  'readability',
  'column',
  'meta',
  'tags',
] as const;

/** The options that pick a part of each page. */
function shapeOf(options: SourceOptions = {}): string[] {
  return [options, ...Object.values(options.sites ?? {})]
    .map((each) => JSON.stringify(extractionSettings(each)))
    .filter((shape) => shape !== '{}');
}

/** Takes in what a producer sends: the start of a run, its URLs, and the end of its sources. */
export class Intake {
  constructor(
    readonly writer: Writer,
    readonly documents: Documents,
    readonly sourceRecords: SourceRecords,
    private readonly commit: Commit,
  ) {}

  /** A producer starts a run, or takes one up again. */
  async begin(run: Run): Promise<void> {
    const { settings } = run;
    run.record({ type: 'producer', ticket: settings.ticket, sent: 0 });
    await this.documents.labels.prepare(run);
    await this.writer.distrustStaleWrites();
    await this.writer.history.maintain(settings.keepHistoryMs);
    if (settings.removal) exclude(settings.removal, this.documents);
    for (const [index, source] of settings.sources.entries()) {
      const before = (await readSourceRecord(this.writer.store, source.name))?.options as SourceOptions | undefined;
      source.isReshaped ||= !isDeepStrictEqual(shapeOf(before), shapeOf(source.options)) || undefined;
      if (settings.kind === 'ingest') this.#register(run, source, before);
      // A pruning refresh must not count a URL in because the source once had it.
      if (settings.kind === 'refresh' && !(settings.prune && canBeReread(source)))
        run.record({ type: 'revisit', source: index, done: false });
    }
    this.writer.saveRunSettings(run.id, settings);
    await this.recallKnown(run);
    await this.revisit(run);
  }

  async recallKnown(run: Run): Promise<void> {
    const { kind, sources } = run.settings;
    if (kind !== 'retry') return;
    const listings: (Listing | undefined)[] = [];
    for (const { name, options } of sources)
      listings.push(options.crawl ? await this.sourceRecords.open(name) : undefined);
    run.isOnRecord = (source, url) => listings[source]?.get(url) !== undefined;
  }

  async accept(run: Run, message: Extract<Message, { type: 'seeds' | 'sealed' }>): Promise<void> {
    const { producers, sources } = run.state;
    const { ticket, sent } = message;
    if (!producers.expects(ticket, sent)) return;
    run.record({ type: 'producer', ticket, sent });
    if (message.type === 'sealed') return run.record({ type: 'sealed', ticket });

    const { seeds } = message;
    const wasReadable = !sources[seeds.source].unreadable;
    this.#seed(run, seeds.page ? await this.#asPage(run, seeds) : seeds);
    const hasFailed = wasReadable && sources[seeds.source].unreadable;
    if (!hasFailed || run.settings.kind !== 'refresh') return;
    run.record({ type: 'revisit', source: seeds.source, done: false });
    await this.revisit(run);
  }

  #register(run: Run, source: RunSource, before?: SourceOptions): void {
    const { name, location, options } = source;
    const isSite = ({ crawl, sitemap }: SourceOptions = {}): boolean => Boolean(crawl || sitemap);
    // Ingesting a site's first page alone is no wish to stop following the site.
    if (isSite(before) && !isSite(options) && isWebUrl(location)) source.firstPageOnly = true;
    const replaced = SHAPING.filter(
      (key) => before?.[key] !== undefined && !isDeepStrictEqual(before[key], options[key]),
    );
    if (replaced.length > 0 && !source.firstPageOnly) {
      const message = `${name} now has this run's \`${replaced.join('`, `')}\`; to keep both sets of options, give each a \`name\``;
      run.notice(message);
    }
    this.#save(source);
  }

  #save({ name, location, options, page, firstPageOnly }: RunSource): void {
    if (firstPageOnly) return;
    this.writer.saveSource({ name, location, options: { ...options }, page });
    this.documents.labels.setOptions(name, options);
  }

  #seed(run: Run, { source: index, urls, meta, depth, recorded, problems = [], logins = {} }: Seeds): void {
    const source = run.settings.sources[index];
    for (const problem of problems) run.record({ type: 'problem', source: index, ...problem });

    const added = Object.entries(logins).filter(([host, login]) => addLogin(source.options, run.secrets, host, login));
    if (added.length > 0) {
      run.revisePlan();
      this.#save(source);
      this.writer.saveRunSettings(run.id, run.settings);
    }

    if (meta) {
      run.record({ type: 'rows', source: index, urls, meta });
      this.documents.labels.forgetInherited();
    }
    const found = run.state.sources[index];
    const isLink = source.options.crawl && depth && !recorded;
    const fresh = urls.filter(
      (url) => found.depthOf(url) === undefined && (!isLink || (found.siteOf(url)?.wants(url, depth) ?? true)),
    );
    if (fresh.length > 0) run.record({ type: 'found', source: index, urls: fresh, depth, recorded });
  }

  /** A source's URL answered with an ordinary page. */
  async #asPage(run: Run, seeds: Seeds): Promise<Seeds> {
    const source = run.settings.sources[seeds.source];
    const [url] = seeds.urls;
    // A list on a bad day, such as a maintenance notice where the sitemap was, must not pass for a list of one.
    const listing = await this.sourceRecords.open(source.name);
    if (!source.firstPageOnly && listing.size > (listing.get(url) ? 1 : 0)) {
      const message = `${url} answered with a page, where it used to be a list`;
      return { ...seeds, urls: [], problems: [{ message, partial: true }] };
    }
    if (run.settings.kind === 'ingest') {
      this.#save({ ...source, page: true });
      // Naming the very URL is the plainest way to ask for it back.
      if (this.documents.isExcluded(url)) this.documents.setExcluded({ urls: [url], hosts: [] }, false);
    }
    return seeds;
  }

  /** Adds the URLs on record of the sources that await it. That may take many batches, so the log notes when it is done. */
  async revisit(run: Run): Promise<void> {
    const due = [...run.state.sources.keys()].filter((index) => run.state.sources[index].awaitsRevisit);
    await this.writer.listings.openAll(due.map((index) => run.settings.sources[index].name));
    const pace = pacing(this.commit);
    for (const source of due) {
      const listing = await this.sourceRecords.open(run.settings.sources[source].name);
      for await (const { urls, depth } of inLevels(run, listing)) {
        this.#seed(run, { source, urls, depth: depth || undefined, recorded: true });
        await pace(0, urls.length * RECORD);
      }
      run.record({ type: 'revisit', source, done: true });
    }
  }
}

/** A listing's URLs, the least deep first, in groups of one depth. */
async function* inLevels({ scratch }: Run, listing: Listing): AsyncGenerator<{ urls: string[]; depth: number }> {
  const linked = scratch.sorter<[url: string, depth: number]>();
  for await (const group of inGroups(yielding(listing), URLS_PER_RECORD)) {
    const urls: string[] = [];
    for (const [url, depth] of group) {
      if (depth === 0) urls.push(url);
      else linked.add(sortable(depth), [url, depth]);
    }
    yield { urls, depth: 0 };
  }
  let group = { urls: [] as string[], depth: 0 };
  for (const [url, depth] of linked) {
    if (depth !== group.depth || group.urls.length === URLS_PER_RECORD) {
      yield group;
      group = { urls: [], depth };
    }
    group.urls.push(url);
  }
  yield group;
}
