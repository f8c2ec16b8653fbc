import { isDeepStrictEqual } from 'node:util';
import { extractionSettings, type SourceOptions } from '@pagemill/core';
import { readSourceRecord, type Writer } from '@pagemill/corpus';
import { isWebUrl } from '@pagemill/sources';
import { canBeReread, type Message, type RunSource, type Seeds } from '../../messages.js';
import { addLogin } from '../../secrets.js';
import type { Documents } from '../documents.js';
import { removeByHand } from '../ending/remove-by-hand.js';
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
  ) {}

  /** A producer starts a run, or takes one up again. */
  async begin(run: Run): Promise<void> {
    const { settings } = run;
    run.record({ type: 'producer', ticket: settings.ticket, sent: 0 });
    await this.documents.labels.prepare(run);
    await this.writer.distrustStaleWrites();
    await this.writer.history.maintain(settings.keepHistoryMs);
    if (settings.removal) await removeByHand(run, settings.removal, this);
    for (const [index, source] of settings.sources.entries()) {
      const before = (await readSourceRecord(this.writer.store, source.name))?.options as SourceOptions | undefined;
      source.isReshaped ||= !isDeepStrictEqual(shapeOf(before), shapeOf(source.options)) || undefined;
      if (settings.kind === 'ingest') this.#register(run, source, before);
      // A pruning refresh must not count a URL in because the source once had it.
      if (settings.kind === 'refresh' && !(settings.prune && canBeReread(source))) await this.#revisit(run, index);
    }
    this.writer.saveRunSettings(run.id, settings);
    await this.recallKnown(run);
  }

  async recallKnown(run: Run): Promise<void> {
    const { kind, sources } = run.settings;
    if (kind !== 'retry') return;
    const recorded = await Promise.all(
      sources.map(({ name, options }) => (options.crawl ? this.sourceRecords.lookupIn(name) : undefined)),
    );
    run.isOnRecord = (source, url) => recorded[source]?.(url) ?? false;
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
    if (hasFailed && run.settings.kind === 'refresh') await this.#revisit(run, seeds.source);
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
    if (!source.firstPageOnly && [...(await this.sourceRecords.urlsOf(source.name))].some((each) => each !== url)) {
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

  /** Adds the URLs that a source has on record. */
  async #revisit(run: Run, source: number): Promise<void> {
    const byDepth = new Map<number, string[]>();
    for (const [url, depth] of await this.sourceRecords.entriesOf(run.settings.sources[source].name)) {
      if (!byDepth.get(depth)?.push(url)) byDepth.set(depth, [url]);
    }
    for (const [depth, urls] of [...byDepth].sort(([a], [b]) => a - b)) {
      for (let from = 0; from < urls.length; from += URLS_PER_RECORD) {
        this.#seed(run, {
          source,
          urls: urls.slice(from, from + URLS_PER_RECORD),
          depth: depth || undefined,
          recorded: true,
        });
      }
    }
  }
}
