import { createHash, randomBytes } from 'node:crypto';
import { canonicalLocation, type Store } from '@pagemill/corpus';
import { createFetcher } from '@pagemill/fetch';
import { checkControls } from '../check-options.js';
import { RunError } from '../errors.js';
import { type PipelineQueue, type RunSettings, type Seeds, Topic } from '../messages.js';
import { mayRender } from '../options.js';
import { announce } from '../presence.js';
import { RobotsCache } from '../robots-cache.js';
import type { Secrets } from '../secrets.js';
import { allSeeds } from './all-seeds.js';
import { backpressure } from './backpressure.js';
import { type Prepared, prepare } from './prepare.js';
import { SeedReader } from './read-seeds.js';
import type { RunRequest } from './requests.js';

/** A file that is no list at all is told by its first lines; a few more than that are not worth keeping. */
const MAX_BATCHES_WITHOUT_URL = 100;

export interface Producing {
  queue: PipelineQueue;
  /** The corpus's location. Only a refresh, a retry and a removal read it. */
  corpus: string | Store;
  /** For the sources that this process fetches. */
  allowPrivate?: boolean;
  /** The queue is in this process's memory. */
  isEmbedded?: boolean;
  /** The schedule that fired the run. */
  schedule?: string;
  /** Begin a new run, even where the same request has one unfinished. Its id is then its ticket. */
  alwaysNew?: boolean;
  /** The request's `headers` are literal values from a server's caller. */
  forCaller?: boolean;
  signal?: AbortSignal;
  /** Awaited before a run begins that may render pages. It may throw, to refuse the run. */
  checkBrowser?(): void | Promise<void>;
  /** Told of each malformed line and unreadable source as it is met. */
  onProblem?(message: string): void;
}

export interface StartedRun {
  /** The run's id, unless the sink finds an interrupted run to resume. */
  ticket: string;
  corpus: string;
  /** Resolves when every source is read, to how many URLs were sent and how many problems were met. */
  seeded: Promise<{ urls: number; problems: number }>;
}

function newTicket(now: Date): string {
  const time = now.toISOString().replace(/[-:.Z]/g, '');
  return `${time.replace('T', '-')}-${randomBytes(2).toString('hex')}`;
}

function signatureOf(request: RunRequest, { sources, removal, undoes, seedsDigest }: Prepared, ticket: string): string {
  const { prune, expireAfterMs } = request;
  const given = sources.map(({ name, location, options }) => [name, location, options]);
  const parts = [request.kind, given, prune ?? false, expireAfterMs, seedsDigest, removal ? ticket : undoes];
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 32);
}

/** Reads up to the first URL, so that an ingest with nothing to do fails before it touches the corpus. */
async function readAhead(batches: AsyncIterator<Seeds>): Promise<Seeds[]> {
  const read: Seeds[] = [];
  for (let next = await batches.next(); !next.done; next = await batches.next()) {
    read.push(next.value);
    if (next.value.urls.length > 0 || read.length >= MAX_BATCHES_WITHOUT_URL) return read;
  }
  const problems = read.flatMap((seeds) => seeds.problems ?? []);
  const cause = (problems.find(({ partial }) => partial) ?? problems[0])?.message;
  throw new RunError('unreadable-source', cause ?? 'no URL of the sources passes `match` and `exclude`');
}

/** Checks a request, announces the run to its sink, and goes on to send it the sources' URLs. */
export async function startRun(request: RunRequest, producing: Producing): Promise<StartedRun> {
  const { queue, signal, schedule, onProblem } = producing;
  const corpus = typeof producing.corpus === 'string' ? canonicalLocation(producing.corpus) : producing.corpus.location;
  const now = new Date();
  const [ticket, started] = [newTicket(now), now.toISOString()];
  const controls = checkControls(request);
  const secrets: Secrets = {};
  const fetcher = createFetcher({ allowPrivate: producing.allowPrivate ?? false });
  const robots = new RobotsCache(queue.cache, fetcher);
  const input = request.kind === 'ingest' ? request.input : undefined;
  const reader = new SeedReader({ queue, fetcher, robots, secrets, signal, input, asker: { run: ticket, started } });
  const withdraw = announce(queue.cache, Topic.producers, ticket, () => true);
  const close = (): Promise<void> => {
    withdraw();
    return fetcher.close();
  };

  try {
    const prepared = await prepare(request, {
      corpus: producing.corpus,
      reader,
      secrets,
      forCaller: producing.forCaller,
    });
    if (prepared.sources.some(({ options }) => mayRender(options))) await producing.checkBrowser?.();
    const batches = allSeeds(prepared, reader, request)[Symbol.asyncIterator]();
    const first = request.kind === 'ingest' ? await readAhead(batches) : [];
    signal?.throwIfAborted();
    const settings: RunSettings = {
      ...controls,
      kind: request.kind,
      ticket,
      signature: producing.alwaysNew ? ticket : signatureOf(request, prepared, ticket),
      started,
      deadline: controls.deadlineMs ? new Date(now.getTime() + controls.deadlineMs).toISOString() : undefined,
      sources: structuredClone(prepared.sources),
      removal: prepared.removal,
      undoes: prepared.undoes,
      schedule,
    };
    await queue.send(corpus, { type: 'begin', settings, secrets });

    const seed = async (): StartedRun['seeded'] => {
      let [sent, urls, problems] = [0, 0, 0];
      const waitForSink = backpressure(queue, corpus, producing.isEmbedded, signal);
      for (;;) {
        const seeds: Seeds | undefined = first.shift() ?? (await batches.next()).value;
        signal?.throwIfAborted();
        if (!seeds) break;
        for (const { message } of seeds.problems ?? []) onProblem?.(message);
        urls += seeds.urls.length;
        problems += seeds.problems?.length ?? 0;
        await queue.send(corpus, { type: 'seeds', ticket, sent: ++sent, seeds });
        await waitForSink(seeds.urls.length);
      }
      await queue.send(corpus, { type: 'sealed', ticket, sent: ++sent });
      return { urls, problems };
    };
    return { ticket, corpus, seeded: seed().finally(close) };
  } catch (error) {
    await close();
    throw error;
  }
}
