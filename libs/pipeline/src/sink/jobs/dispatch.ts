import type { HostJobs } from '@pagemill/queue';
import { hostOf } from '@pagemill/sources';
import { sortable } from '@pagemill/tables';
import { type Job, type PipelineQueue, Topic } from '../../messages.js';
import { hostLimits, pageOptionsFor, queueFor } from '../../options.js';
import type { Documents } from '../documents.js';
import { refusal } from '../outcomes/decision.js';
import { settle, settleUnasked } from '../outcomes/settle.js';
import type { Run } from '../runs/run.js';
import { validatorsFor } from './validators.js';

/** Longer than any run should take; a run's end deletes its plan. */
const PLAN_MS = 7 * 24 * 3600_000;

/** Turns a run's admitted URLs into jobs in the frontier. */
export class Dispatcher {
  constructor(
    private readonly queue: PipelineQueue,
    private readonly corpus: string,
    private readonly documents: Documents,
  ) {}

  /** It does a turn's worth. While the run `canDispatch`, there is more. */
  async dispatch(run: Run): Promise<void> {
    if (!run.canDispatch) return;
    const order = run.settings.kind === 'refresh' ? (url: string) => this.#stalestFirst(url) : undefined;
    const { continuations, early, urls, refused } = run.outbox.take(order);
    for (const [url, why] of refused) settle(run, this.documents, url, refusal(why));
    const jobsFor = (each: string[]): Job[] =>
      each.flatMap((url) => this.#firstJob(run, url) ?? []).filter((job) => !settleUnasked(run, this.documents, job));
    await this.#push(run, [...continuations, ...jobsFor(early)], true);
    await this.#push(run, jobsFor(urls), false);
  }

  /** Pages with no document come first. Release 0.1.0 noted only a time, and its entries come next. */
  #stalestFirst(url: string): string {
    const entry = this.documents.get(url) ?? this.documents.reachedBy(url).at(-1);
    if (!entry) return '0';
    return entry.checkedIn === undefined ? `1${entry.checked}` : `2${sortable(entry.checkedIn)}`;
  }

  #firstJob({ state, settings }: Run, url: string): Job | undefined {
    const source = state.pendingSource(url);
    if (source === undefined) return undefined;
    const job: Job = { url };
    if (source > 0) job.source = source;
    const { options, location } = settings.sources[source];
    if (options.crawl) job.links = true;
    if (options.sites && url.startsWith('http:')) {
      const isNamedSecurely = location.startsWith('https:') && hostOf(location) === hostOf(url);
      if (isNamedSecurely || state.sources[source].siteOf(url)?.isSecure) job.secure = true;
    }
    return job;
  }

  async #push(run: Run, jobs: Job[], first: boolean): Promise<void> {
    if (jobs.length === 0) return;
    if (!run.planIsPublished) await this.queue.cache.put(Topic.plans, run.id, run.plan(), PLAN_MS);
    run.planIsPublished = true;
    const { sources } = run.settings;
    const groups = new Map<string, HostJobs<Job>>();
    for (const job of jobs) {
      job.known = validatorsFor(run, this.documents, job);
      if (run.revision > 0) job.revision = run.revision;
      const host = hostOf(job.hop?.url ?? job.url);
      const key = job.source ? `${host} ${job.source}` : host;
      if (groups.get(key)?.jobs.push(job)) continue;
      const options = pageOptionsFor(sources[job.source ?? 0].options, host);
      groups.set(key, { host, limits: hostLimits(options), jobs: [job], first, queue: queueFor(options) });
    }
    await this.queue.push(this.corpus, run.id, [...groups.values()]);
  }
}
