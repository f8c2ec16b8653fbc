import { identityOf, type Job, type Result } from '../../messages.js';
import type { Documents } from '../documents.js';
import { expiredAmong } from '../ending/removals.js';
import type { Run } from '../runs/run.js';
import { decide } from './decide.js';
import { type Decision, EXCLUDED, REDIRECT_LOOP } from './decision.js';
import { decideFollower } from './redirects.js';

export async function acceptResult(run: Run, documents: Documents, result: Result): Promise<void> {
  const { job, links, answer } = result;
  // The first outcome stands, so a redelivered result changes nothing.
  if (!run.state.isPending(job.url) || run.requests.isFollower(job.url)) return;
  run.outbox.noteActivity();
  if (result.isHostDown && !job.hop && answer.kind === 'refused') run.outbox.noteHostDown(job.url, answer);
  if (links && !job.hop?.detour) recordLinks(run, job, links);
  settle(run, documents, job.url, await decide(run, documents, result));
}

/** Settles a URL that needs no request of its own, and says whether it was one. */
export function settleUnasked(run: Run, documents: Documents, job: Job): boolean {
  const leader = run.requests.claimant(job.url) ?? job.url;
  if (documents.isExcluded(job.url)) settle(run, documents, job.url, EXCLUDED);
  else if (leader !== job.url) settle(run, documents, job.url, { kind: 'follow', job, leader });
  else return false;
  return true;
}

function recordLinks(run: Run, job: Job, links: string[]): void {
  const source = job.source ?? 0;
  const found = run.state.sources[source];
  const site = found.siteOf(identityOf(job));
  const depth = (found.depthOf(job.url) ?? 0) + 1;
  const urls = links.filter(
    (url) => found.depthOf(url) === undefined && !run.isOnRecord(source, url) && site?.wants(url, depth),
  );
  if (urls.length > 0) run.record({ type: 'found', source, urls, depth });
}

/** Carries out a decision, and then those of all the jobs that waited for it. */
export function settle(run: Run, documents: Documents, url: string, decision: Decision): void {
  const settled = carryOut(run, documents, url, decision) ? [url] : [];
  for (const leader of settled) {
    for (const job of run.requests.releaseFollowers(leader)) {
      if (carryOut(run, documents, job.url, decideFollower(run, documents, job, leader))) settled.push(job.url);
    }
  }
}

function withoutCookies(job: Job): Job {
  return job.hop ? { ...job, hop: { ...job.hop, cookies: undefined } } : job;
}

/** Says whether the URL is now settled. */
function carryOut(run: Run, documents: Documents, url: string, decision: Decision): boolean {
  const { batch } = documents;
  switch (decision.kind) {
    case 'continue':
      run.outbox.continue(decision.job);
      return false;
    case 'follow': {
      const { job, leader } = decision;
      if (!run.state.isPending(leader))
        return carryOut(run, documents, url, decideFollower(run, documents, job, leader));
      if (!run.requests.follow(job, leader))
        return carryOut(run, documents, url, job.hop?.cookies ? { kind: 'continue', job } : REDIRECT_LOOP);
      run.outbox.follow(url, leader);
      return false;
    }
    case 'defer': {
      const { kind: _, job, fetched, ...grounds } = decision;
      run.defer({ url, to: identityOf(job), batch, ...grounds }, { ...fetched, job: withoutCookies(job) });
      return true;
    }
    case 'removal': {
      const { kind: _, ...removal } = decision;
      run.remove({ url, ...removal, batch });
      return true;
    }
    case 'outcome': {
      const { outcome, reason, message, document, bytes } = decision;
      const isRefused = outcome === 'failed' || outcome === 'skipped';
      const owned = isRefused ? documents.ownedBy(url).filter((each) => each !== document) : [];
      const expired = expiredAmong(run, documents, owned);
      // A document that has copies is kept too, though it is not this URL's alone.
      const kept = owned.length > 0 || (isRefused && !document && documents.get(url)?.copies !== undefined);
      if (expired.length > 0) run.remove({ url, documents: expired, reason: 'expired', batch });
      else run.conclude(url, { outcome, reason, message, document, bytes, kept: kept || undefined });
      return true;
    }
  }
}
