import { extractionSettings, type PageOptions } from '@pagemill/core';
import {
  collectBody,
  FetchError,
  type Fetched,
  type Fetcher,
  type FetchOptions,
  type Shortcut,
  shortcutFor,
} from '@pagemill/fetch';
import type { HostSignal, Lease, Settlement } from '@pagemill/queue';
import { hostOf } from '@pagemill/sources';
import {
  type Answer,
  identityOf,
  type Job,
  type PipelineQueue,
  type Plan,
  type Refusal,
  type Result,
} from '../messages.js';
import { pageOptionsFor } from '../options.js';
import { pacer, requestOptions } from '../request-options.js';
import type { RobotsCache, RobotsFailure } from '../robots-cache.js';
import type { Cost } from '../sink/port.js';
import type { Converters } from './converters.js';
import { recipeFor } from './recipe.js';
import { nextAttempt, refusalForDownHost, type Setback, signalOf } from './retry.js';

const MAX_CRASHES = 4;
const UNUSED: HostSignal = { kind: 'unused' };
const ANSWERED: HostSignal = { kind: 'answered' };
/** These tell of the host, not of its robots.txt, so they keep their own name. */
const HOST_REASONS = new Set(['private-address', 'dns', 'connection', 'tls', 'proxy', 'timeout', 'bad-header']);

export interface Tools {
  queue: PipelineQueue;
  fetcher: Fetcher;
  robots: RobotsCache;
  converters: Converters;
  signal: AbortSignal;
}

type Settled = Settlement<Job, Result>;

function done({ run, job }: Lease<Job>, host: HostSignal, answer: Answer, rest?: Partial<Result>): Settled {
  return { kind: 'done', host, message: { type: 'result', run, job, at: new Date().toISOString(), answer, ...rest } };
}

function failure({ reason, message }: Refusal): Answer {
  return { kind: 'failed', reason, message };
}

/** Does the work of one lease, which allows one request: for robots.txt if no one has it yet, else for the page. */
export async function visit(lease: Lease<Job>, plan: Plan | undefined, tools: Tools): Promise<Settled> {
  const { crashes, hostDown } = lease;
  if (!plan) return done(lease, UNUSED, { kind: 'unplanned' });
  if (hostDown) return done(lease, UNUSED, failure(refusalForDownHost(hostDown)));
  if (crashes >= MAX_CRASHES) {
    return done(lease, UNUSED, failure({ reason: 'crashed', message: `${crashes} workers died on this page` }));
  }
  return new Visit(lease, plan, tools).make();
}

class Visit {
  readonly #at = new Date().toISOString();
  readonly #url: string;
  readonly #options: PageOptions;
  readonly #recipe: string;
  readonly #request: FetchOptions & { userAgent: string };
  #cost?: Cost;

  constructor(
    private readonly lease: Lease<Job>,
    private readonly plan: Plan,
    private readonly tools: Tools,
  ) {
    const { url, hop, source = 0, known, secure } = lease.job;
    const options = plan.options[source];
    this.#url = hop?.url ?? url;
    const host = hostOf(this.#url);
    this.#options = pageOptionsFor(options, host);
    this.#recipe = recipeFor(options, host);
    this.#request = requestOptions(options, plan.secrets, this.#url, secure ? url.replace('http:', 'https:') : url);
    this.#request.signal = tools.signal;
    if (known?.recipe === this.#recipe) this.#request.validators = known;
  }

  async make(): Promise<Settled> {
    const { queue, fetcher, robots, signal } = this.tools;
    const shortcut = shortcutFor(this.#url);
    if (shortcut) {
      const request = { ...this.#request, headers: undefined };
      const fetched = await this.#timed(async () => (await fetcher.follow(shortcut.url, request)).fetched);
      if (fetched.kind !== 'gone') return this.#answer(fetched, shortcut);
    }
    if (this.#options.ignoreRobots) return this.#page();

    const origin = this.#url.slice(0, this.#url.indexOf('/', 8));
    const asker = { run: this.lease.run, started: this.plan.started };
    const rules = await robots.find(origin, this.#request.userAgent, asker);
    if (!rules) {
      const waitForTurn = pacer(queue, this.plan.options[this.lease.job.source ?? 0], signal);
      const fetched = await robots.fetch(origin, { ...this.#request, waitForTurn }, asker);
      if ('kind' in fetched) return this.#withoutRobots(fetched);
      return { kind: 'again', job: this.lease.job, afterMs: 0, host: ANSWERED, crawlDelayMs: fetched.crawlDelayMs };
    }
    const settled = rules.allows(this.#url)
      ? await this.#page()
      : this.#done(UNUSED, { kind: 'withdrawn', reason: 'robots', message: 'robots.txt disallows it' });
    settled.crawlDelayMs = rules.crawlDelayMs;
    return settled;
  }

  #withoutRobots({ message, afterMs, ...cause }: RobotsFailure): Settled {
    const reason = HOST_REASONS.has(cause.reason) ? cause.reason : 'robots-unavailable';
    if (reason === 'private-address') return this.#done(UNUSED, failure({ reason, message }));
    // No page may be asked for until robots.txt answers, so the host is as good as unreachable.
    const setback: Setback = { reason, message, afterMs, host: afterMs === undefined ? 'unreachable' : 'throttled' };
    return cause.retry ? this.#retry(setback) : this.#done(signalOf(setback, this.lease.job), failure(setback));
  }

  async #page(): Promise<Settled> {
    return this.#answer(await this.#timed(() => this.tools.fetcher.request(this.#url, this.#request)));
  }

  async #timed(request: () => Promise<Fetched>): Promise<Fetched> {
    const began = performance.now();
    const fetched = await request();
    this.#cost = { bytesIn: 0, fetchMs: performance.now() - began };
    return fetched;
  }

  #answer(fetched: Fetched, shortcut?: Shortcut): Settled | Promise<Settled> {
    switch (fetched.kind) {
      case 'page':
        return this.#convert(fetched, shortcut)
          .catch((error) => (error instanceof FetchError ? this.#answer(error.failure) : Promise.reject(error)))
          .finally(fetched.release);
      case 'retry':
        return this.#retry(fetched);
      case 'unsupported':
        return this.#done(ANSWERED, { kind: 'skipped', reason: 'unsupported-content', message: fetched.message });
      case 'not-modified': {
        const unasked = { reason: 'http-error', message: 'the server answered 304 to a plain request' };
        return this.#done(ANSWERED, this.#request.validators ? fetched : failure(unasked));
      }
      case 'failed':
        return this.#done(fetched.reason === 'private-address' ? UNUSED : ANSWERED, failure(fetched));
      default:
        return this.#done(ANSWERED, fetched);
    }
  }

  async #convert(fetched: Extract<Fetched, { kind: 'page' }>, shortcut?: Shortcut): Promise<Settled> {
    const { job } = this.lease;
    const obeys = !this.#options.ignoreRobots;
    const url = identityOf(job);
    const body = await collectBody(fetched.body);
    if (this.#cost) this.#cost.bytesIn = body.length;
    const began = performance.now();
    const { page, noindex, links } = await this.tools.converters.convert({
      body,
      options: {
        ...extractionSettings(this.#options),
        url: shortcut?.baseUrl ?? url,
        contentType: shortcut?.contentType ?? fetched.contentType,
      },
      url,
      metadata: shortcut?.metadata,
      wantsLinks: job.links === true && !(obeys && fetched.nofollow),
    });
    if (this.#cost) this.#cost.extractMs = performance.now() - began;
    // A wall outranks noindex: bot challenges carry it, and must not remove a good document.
    if (page.kind !== 'page') return this.#done(ANSWERED, page, links);
    if (obeys && (noindex || fetched.noindex)) {
      return this.#done(
        ANSWERED,
        { kind: 'withdrawn', reason: 'noindex', message: 'it asks not to be indexed' },
        links,
      );
    }
    return this.#done(ANSWERED, { ...page, validators: fetched.validators, recipe: this.#recipe }, links);
  }

  #retry(setback: Setback): Settled {
    const host = signalOf(setback, this.lease.job);
    const next = nextAttempt(this.lease.job, setback);
    return next ? { kind: 'again', ...next, host } : this.#done(host, failure(setback));
  }

  #done(host: HostSignal, answer: Answer, links?: string[]): Settled {
    return done(this.lease, host, answer, { at: this.#at, links, cost: this.#cost });
  }
}
