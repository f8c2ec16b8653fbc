import { PassThrough, Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { hostOf, isWebUrl, mayBeList } from '@pagemill/sources';
import pLimit from 'p-limit';
import type { Seeds } from '../messages.js';
import type { Prepared } from './prepare.js';
import { type SeedReader, unreadable } from './read-seeds.js';
import type { RunRequest } from './requests.js';

const HOSTS_AT_ONCE = 16;
/** Telling a list from a page costs a request. Among more sources than this, only a URL named like a list gets one. */
const MAX_SOURCES_PROBED = 20;
const URLS_PER_GATHERING = 100_000;
/** The sink reads hundreds of messages at once. */
const URLS_PER_MESSAGE = 250;

async function* seedsOf(
  source: number,
  { sources }: Prepared,
  reader: SeedReader,
  request: RunRequest,
): AsyncIterable<Seeds> {
  const { location, options } = sources[source];
  const isOneOfMany = (least: number): boolean => request.kind === 'ingest' && sources.length > least;
  const isPlainUrl = isWebUrl(location) && !options.crawl && !options.sitemap && !options.meta;
  if (isPlainUrl && isOneOfMany(MAX_SOURCES_PROBED) && !mayBeList(location)) {
    return yield { source, urls: [location], page: true };
  }
  try {
    for await (const { unopened, ...batch } of reader.read(sources[source])) {
      // Among several URLs on a command line, one that fails is a page that failed, and gets its outcome.
      yield { source, ...batch, urls: unopened && isOneOfMany(1) ? [unopened] : batch.urls };
    }
  } catch (error) {
    // It is a problem of the run, and the other sources go on.
    yield { source, ...unreadable(error) };
  }
}

/** Joins a source's batches, so that the sink has its URLs together and can put the stalest first. */
async function* gathered(batches: AsyncIterable<Seeds>): AsyncIterable<Seeds> {
  let held: Seeds | undefined;
  for await (const seeds of batches) {
    const isPlain = !seeds.problems && !seeds.logins && !seeds.meta && seeds.depth === held?.depth;
    if (held && isPlain && held.urls.length < URLS_PER_GATHERING) {
      for (const url of seeds.urls) held.urls.push(url);
    } else {
      if (held) yield held;
      held = seeds;
    }
  }
  if (held) yield held;
}

async function* inMessages(batches: Iterable<Seeds> | AsyncIterable<Seeds>): AsyncIterable<Seeds> {
  for await (const { problems, logins, urls, meta, ...shared } of batches) {
    for (let from = 0; from === 0 || from < urls.length; from += URLS_PER_MESSAGE) {
      const to = from + URLS_PER_MESSAGE;
      yield {
        ...shared,
        urls: urls.slice(from, to),
        meta: meta?.slice(from, to),
        ...(from === 0 && { problems, logins }),
      };
    }
  }
}

/** The URLs of all a run's sources. Each host's are read in order, and beside those of the others. */
export function allSeeds(prepared: Prepared, reader: SeedReader, request: RunRequest): Readable {
  const byHost = new Map<string, number[]>();
  for (const source of prepared.toRead) {
    const host = hostOf(prepared.sources[source].location);
    if (!byHost.get(host)?.push(source)) byHost.set(host, [source]);
  }
  // Any other refresh starts from the URLs on record, which the sink has all at once.
  const gathers = request.kind === 'refresh' && request.prune;
  async function* readInOrder(sources: number[]): AsyncIterable<Seeds> {
    for (const source of sources) {
      const batches = seedsOf(source, prepared, reader, request);
      yield* gathers && !prepared.sources[source].options.crawl ? gathered(batches) : batches;
    }
  }
  const merged = new PassThrough({ objectMode: true, highWaterMark: 2 }).setMaxListeners(0);
  const streams = [prepared.seeds ?? [], ...[...byHost.values()].map(readInOrder)];
  pLimit(HOSTS_AT_ONCE)
    .map(streams, (batches) =>
      pipeline(Readable.from(inMessages(batches), { highWaterMark: 1 }), merged, { end: false }),
    )
    .then(
      () => merged.end(),
      (error: Error) => merged.destroy(error),
    );
  return merged;
}
