import { digestOf } from '@pagemill/corpus';
import { hostOf } from '@pagemill/sources';
import { identityOf, type Job, type PageAnswer } from '../../messages.js';
import type { Documents, Entry } from '../documents.js';
import { leftBehind } from '../outcomes/redirects.js';
import type { Run } from '../runs/run.js';

/** Under 30, so that a late run still keeps within that. */
const FULL_FETCH_DAYS = 28;

export function dayOf(time: number): number {
  return Math.floor(time / 86_400_000);
}

/** Each URL has its own day of the cycle, so that a corpus ingested at once is not fetched whole at once. */
export function isFullFetchDue({ url, fullFetchDay }: Pick<Entry, 'url' | 'fullFetchDay'>, today: number): boolean {
  if (fullFetchDay === undefined || fullFetchDay === today) return fullFetchDay === undefined;
  const offset = Number.parseInt(digestOf(url).slice(0, 8), 16) % FULL_FETCH_DAYS;
  const cycleOf = (day: number): number => Math.floor((day + offset) / FULL_FETCH_DAYS);
  return cycleOf(today) !== cycleOf(fullFetchDay);
}

/** What a job may use to spare a download or a conversion, where "unchanged" would tell the sink all that it needs. */
export function validatorsFor(run: Run, documents: Documents, job: Job): Job['known'] {
  const stored = documents.get(identityOf(job));
  if (!stored?.hash || !(stored.etag || stored.lastModified || stored.scanDigest)) return undefined;
  // A move is judged by the text at its end, and a duplicate by its own.
  if (job.hop && (job.hop.from || leftBehind(documents, job, stored.url).length > 0)) return undefined;
  if (run.mergesDuplicates(job)) {
    if (!stored.textHash) return undefined;
    if (documents.withText(stored.textHash, stored.url).length > 0) return undefined;
  }
  if (isFullFetchDue(stored, dayOf(Date.now()))) return undefined;
  const { etag, lastModified, scanDigest, bodyDigest, recipe } = stored;
  const { kind, prune } = run.settings;
  // A 304 shows no links. Only a refresh has those on record, and it can't prune by its record.
  const needsBody = (job.links && (kind !== 'refresh' || prune)) || documents.distrustedHosts.has(hostOf(stored.url));
  return needsBody ? { scanDigest, bodyDigest, recipe } : { etag, lastModified, scanDigest, bodyDigest, recipe };
}

/** A page has changed. If it was fetched whole under the same validators, they would have hidden that. */
export function checkValidators(run: Run, documents: Documents, job: Job, stored: Entry, page: PageAnswer): void {
  const { etag, lastModified } = page.validators;
  const areSame = etag ? etag === stored.etag : lastModified !== undefined && lastModified === stored.lastModified;
  const host = hostOf(stored.url);
  const wasConditional = job.known?.etag || job.known?.lastModified;
  if (!areSame || wasConditional || stored.recipe !== page.recipe || documents.distrustedHosts.has(host)) return;
  documents.distrustedHosts.add(host);
  run.notice(
    `${stored.url} changed under the same ${etag ? 'ETag' : 'Last-Modified'}; ${host} is fetched in full from now on`,
  );
}
