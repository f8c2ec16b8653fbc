import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Options, SourceOptions } from '@pagemill/core';
import { type Cookies, followRedirects } from '@pagemill/fetch';
import type { Extra } from '@pagemill/page';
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
import { addLogin, collectSecrets, loginOf, type Secrets, setHeader } from '../secrets.js';

/** How long a page may wait for its host's turn and a worker. */
const PATIENCE_MS = 5 * 60_000;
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
  idle?: NodeJS.Timeout;
}

export interface SinglePage {
  /** Where it was found. */
  url: string;
  redirected: boolean;
  answer: PageAnswer | Refused;
}

/** Has workers load single pages for callers who wait, in their hosts' turns. Nothing is stored, and nothing retried. */
export class SinglePages {
  readonly #inbox = `single-pages:${randomUUID()}`;
  readonly #groups = new Map<string, Group>();
  readonly #waiting = new Map<number, (answer: Answer) => void>();
  #asked = 0;
  #isClosed = false;
  #reading?: Promise<void>;

  constructor(private readonly queue: PipelineQueue) {}

  async load(url: string, given: SourceOptions, headers: Options['headers'], extras: Extra[]): Promise<SinglePage> {
    const group = this.#join(url, given, headers);
    try {
      await group.published;
      const first = new URL(normalizeUrl(url));
      let count = 0;
      const ask = (hop: URL, { cookies }: { cookies?: Cookies }): Promise<Answer> =>
        this.#ask(group, { url: first.href, hop: count++ ? { url: hop.href, count, cookies } : undefined }, extras);
      const { fetched, ...arrival } = await followRedirects<Answer>(first, {}, ask);
      if (fetched.kind === 'page') return { ...arrival, answer: fetched };
      if ('reason' in fetched)
        return { ...arrival, answer: { kind: 'refused', reason: fetched.reason, message: fetched.message } };
      group.opened = 0;
      throw new RunError('run-lost', 'Redis has lost the request; send it again');
    } finally {
      if (--group.members === 0) group.idle = setTimeout(() => this.#dissolve(group), GROUP_IDLE_MS).unref();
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
    if (!group || Date.now() - group.opened > GROUP_OPEN_MS) {
      const options = checkSourceOptions({ ...given, ignoreRobots: true });
      const secrets: Secrets = {};
      for (const [name, value] of Object.entries(headers ?? {})) setHeader(options, secrets, hostOf(url), name, value);
      if (login) addLogin(options, secrets, hostOf(url), login);
      collectSecrets(options, secrets);
      const run = `pages-${randomUUID()}`;
      const plan: Plan = { revision: 0, started: new Date().toISOString(), options: [options], secrets };
      const opening: Group = { run, options, opened: Date.now(), members: 0, published: this.#publish(run, plan) };
      opening.published.catch(() => this.#groups.delete(key));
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

  async #ask({ run, options }: Group, job: Job, extras: Extra[]): Promise<Answer> {
    const id = ++this.#asked;
    const host = hostOf(job.hop?.url ?? job.url);
    const own = pageOptionsFor(options, host);
    this.#reading ??= this.#read();
    let timer: NodeJS.Timeout | undefined;
    try {
      return await new Promise<Answer>((resolve, reject) => {
        this.#waiting.set(id, resolve);
        timer = setTimeout(
          () => reject(new RunError('no-turn', `${host} had no turn for the page in 5 minutes`)),
          PATIENCE_MS,
        ).unref();
        const jobs = [{ ...job, caller: { id, extras } }];
        const hostJobs = { host, limits: hostLimits(own), jobs, first: job.hop !== undefined, queue: queueFor(own) };
        this.queue.push(this.#inbox, run, [hostJobs]).catch(reject);
      });
    } finally {
      clearTimeout(timer);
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
