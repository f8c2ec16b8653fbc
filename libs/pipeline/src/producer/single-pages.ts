import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Options, SourceOptions } from '@pagemill/core';
import { type Cookies, followRedirects } from '@pagemill/fetch';
import type { Extra } from '@pagemill/page';
import { transientInboxName } from '@pagemill/queue';
import { hostOf, normalizeUrl } from '@pagemill/sources';
import { checkSourceOptions } from '../check-options.js';
import { RunError } from '../errors.js';
import {
  type Answer,
  type Job,
  type PageAnswer,
  type PipelineQueue,
  type Plan,
  type Refused,
  Topic,
} from '../messages.js';
import { hostLimits, pageOptionsFor, queueFor } from '../options.js';
import { listWorkers } from '../presence.js';
import { addLogin, collectSecrets, loginOf, type Secrets, setCallerHeader } from '../secrets.js';

/** How long a page may wait for its host's turn and a worker. */
const PATIENCE_MS = 5 * 60_000;
/** How often a waiting page asks whether the queue still has its plan, and so its job. */
const LOSS_CHECK_MS = 2000;
/** Later requests start a new group, so that no plan outlives its entry in the cache. */
const GROUP_OPEN_MS = 60_000;
const PLAN_TTL_MS = GROUP_OPEN_MS + 11 * PATIENCE_MS;
/** An idle group is kept this long, for a caller who asks for one page after another. */
const GROUP_IDLE_MS = 2000;

/** Requests with the same options go to the frontier as one run, so that together they get one run's share of a host. */
interface Group {
  run: string;
  options: SourceOptions;
  opened: number;
  published: Promise<void>;
  members: number;
  isSpent?: boolean;
  idle?: NodeJS.Timeout;
}

interface LoadOptions {
  headers?: Options['headers'];
  extras?: Extra[];
  /** Tells that the caller no longer waits. */
  signal?: AbortSignal;
}

export interface SinglePage {
  /** Where it was found. */
  url: string;
  redirected: boolean;
  answer: PageAnswer | Refused;
}

/** A signal's own reason may be a bare string. */
const callerLeft = (): Error => new RunError('no-turn', 'the caller stopped waiting for the page');

/** Has workers load single pages for callers who wait, in their hosts' turns. Nothing is stored, and nothing retried. */
export class SinglePages {
  readonly #inbox = transientInboxName();
  readonly #groups = new Map<string, Group>();
  readonly #waiting = new Map<number, (answer: Answer) => void>();
  #asked = 0;
  #isClosed = false;
  #reading?: Promise<void>;

  constructor(private readonly queue: PipelineQueue) {}

  async load(url: string, given: SourceOptions, loading: LoadOptions): Promise<SinglePage> {
    const group = this.#join(url, given, loading.headers);
    try {
      const first = new URL(normalizeUrl(url));
      let count = 0;
      const ask = (hop: URL, { cookies }: { cookies?: Cookies }): Promise<Answer> =>
        this.#ask(group, { url: first.href, hop: count++ ? { url: hop.href, count, cookies } : undefined }, loading);
      const { fetched, ...arrival } = await followRedirects<Answer>(first, {}, ask);
      if (fetched.kind === 'page') return { ...arrival, answer: fetched };
      if ('reason' in fetched)
        return { ...arrival, answer: { kind: 'refused', reason: fetched.reason, message: fetched.message } };
      throw new RunError('run-lost', 'Redis has lost the request; send it again');
    } catch (error) {
      // Its job can be dropped only with the whole group, so that takes no more members.
      group.isSpent = true;
      throw error;
    } finally {
      const idleMs = group.isSpent ? 0 : GROUP_IDLE_MS;
      if (--group.members === 0) group.idle = setTimeout(() => this.#dissolve(group), idleMs).unref();
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([...new Set(this.#groups.values())].map((group) => this.#dissolve(group)));
    await this.#reading;
  }

  #join(url: string, given: SourceOptions, headers: Options['headers']): Group {
    const login = loginOf(url);
    const key = JSON.stringify([given, (headers || login) && [hostOf(url), headers, login]]);
    let group = this.#groups.get(key);
    if (!group || group.isSpent || Date.now() - group.opened > GROUP_OPEN_MS) {
      const options = checkSourceOptions({ ...given, ignoreRobots: true });
      const secrets: Secrets = {};
      for (const [name, value] of Object.entries(headers ?? {}))
        setCallerHeader(options, secrets, hostOf(url), name, value);
      if (login) addLogin(options, secrets, hostOf(url), login);
      collectSecrets(options, secrets);
      const run = `pages-${randomUUID()}`;
      const plan: Plan = { revision: 0, started: new Date().toISOString(), options: [options], secrets };
      const opening: Group = { run, options, opened: Date.now(), members: 0, published: this.#publish(run, plan) };
      // Its members hear of a failure, if they still wait.
      opening.published.catch(() => {});
      this.#groups.set(key, opening);
      group = opening;
    }
    clearTimeout(group.idle);
    group.members++;
    return group;
  }

  async #publish(run: string, plan: Plan): Promise<void> {
    const workers = await listWorkers(this.queue);
    if (workers.length === 0) throw new RunError('no-worker', 'no worker is running');
    if (plan.options[0].render?.match(/auto|always/) && !workers.some(({ tabs }) => tabs)) {
      throw new RunError('no-worker', '`render` needs a worker with Chromium or Chrome, and there is none');
    }
    await this.queue.cache.put(Topic.plans, run, plan, PLAN_TTL_MS);
  }

  /** What Redis fails to drop here expires, or is done and unheard. */
  async #dissolve(group: Group): Promise<void> {
    clearTimeout(group.idle);
    for (const [key, each] of this.#groups) if (each === group) this.#groups.delete(key);
    await Promise.allSettled([this.queue.drop(group.run), this.queue.cache.delete(Topic.plans, group.run)]);
  }

  async #ask({ run, options, published }: Group, job: Job, { extras = [], signal }: LoadOptions): Promise<Answer> {
    if (signal?.aborted) throw callerLeft();
    const id = ++this.#asked;
    const host = hostOf(job.hop?.url ?? job.url);
    const own = pageOptionsFor(options, host);
    this.#reading ??= this.#read();
    let timer: NodeJS.Timeout | undefined;
    let lossCheck: NodeJS.Timeout | undefined;
    try {
      return await new Promise<Answer>((resolve, reject) => {
        this.#waiting.set(id, resolve);
        signal?.addEventListener('abort', () => reject(callerLeft()));
        timer = setTimeout(
          () => reject(new RunError('no-turn', `${host} had no turn for the page in 5 minutes`)),
          PATIENCE_MS,
        ).unref();
        const checkForLoss = async (): Promise<void> => {
          await published;
          if (!(await this.queue.cache.get(Topic.plans, run))) resolve({ kind: 'unplanned' });
          else if (this.#waiting.has(id)) lossCheck?.refresh();
        };
        lossCheck = setTimeout(() => checkForLoss().catch(() => {}), LOSS_CHECK_MS).unref();
        const jobs = [{ ...job, caller: { id, extras } }];
        const hostJobs = { host, limits: hostLimits(own), jobs, first: job.hop !== undefined, queue: queueFor(own) };
        published
          .then(() => (this.#waiting.has(id) ? this.queue.push(this.#inbox, run, [hostJobs]) : undefined))
          .catch(reject);
      });
    } finally {
      clearTimeout(timer);
      clearTimeout(lossCheck);
      this.#waiting.delete(id);
    }
  }

  async #read(): Promise<void> {
    const inbox = this.queue.inbox(this.#inbox);
    while (!this.#isClosed) {
      try {
        const messages = await inbox.read(200, 250);
        for (const message of messages) {
          if (message.type === 'result') this.#waiting.get(message.job.caller?.id ?? 0)?.(message.answer);
        }
        if (messages.length > 0) await inbox.acknowledge();
      } catch {
        // The queue reports its own trouble, and each caller has a time limit.
        await sleep(500);
      }
    }
  }
}
