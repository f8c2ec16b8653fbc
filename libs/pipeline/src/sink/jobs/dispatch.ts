import type { HostJobs } from '@pagemill/queue';
import { hostOf } from '@pagemill/sources';
import { type Job, type PipelineQueue, Topic } from '../../messages.js';
import { hostLimits, pageOptionsFor, queueFor } from '../../options.js';
import type { Documents } from '../documents.js';
import { settleUnasked } from '../outcomes/settle.js';
import type { Run } from '../runs/run.js';
import { validatorsFor } from './validators.js';

/** Longer than any run should take; a run's end deletes its plan. */
const PLAN_MS = 7 * 24 * 3600_000;
const JOBS_PER_PUSH = 10_000;

/** Turns a run's admitted URLs into jobs in the frontier. */
export class Dispatcher {
  constructor(
    private readonly queue: PipelineQueue,
    private readonly corpus: string,
    private readonly documents: Documents,
  ) {}

  async dispatch(run: Run): Promise<void> {
    if (run.stop || run.awaitsRows || (!run.planIsPublished && !run.state.producers.allSealed && !run.hasSecrets))
      return;
    while (!run.outbox.isEmpty) {
      if (!run.planIsPublished) await this.queue.cache.put(Topic.plans, run.id, run.plan(), PLAN_MS);
      run.planIsPublished = true;
      const taken = run.outbox.take();
      await this.#push(run, taken.continuations, true);
      const urls = run.settings.kind === 'refresh' ? this.#stalestFirst(taken.urls) : taken.urls;
      for (let from = 0; from < urls.length; from += JOBS_PER_PUSH) {
        const jobs = urls.slice(from, from + JOBS_PER_PUSH).flatMap((url) => this.#firstJob(run, url) ?? []);
        await this.#push(
          run,
          jobs.filter((job) => !settleUnasked(run, this.documents, job)),
          false,
        );
      }
    }
  }

  #stalestFirst(urls: string[]): string[] {
    const lastChecked = (url: string): number => {
      const entry = this.documents.get(url) ?? this.documents.reachedBy(url).at(-1);
      // Release 0.1.0 noted only a time. Its entries go first, in that order.
      return entry ? (entry.checkedIn ?? -1 / Date.parse(entry.checked)) : -1;
    };
    const ages = Float64Array.from(urls, lastChecked);
    return Array.from(urls.keys())
      .sort((a, b) => ages[a] - ages[b])
      .map((index) => urls[index]);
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
