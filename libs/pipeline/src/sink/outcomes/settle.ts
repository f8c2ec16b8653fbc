import { identityOf, type Job, type Result } from '../../messages.js';
import type { Documents } from '../documents.js';
import { expiredAmong } from '../ending/removals.js';
import type { Run } from '../runs/run.js';
import { decide } from './decide.js';
import { type Decision, EXCLUDED, REDIRECT_LOOP } from './decision.js';
import { decideFollower } from './redirects.js';

export function acceptResult(run: Run, documents: Documents, result: Result): void {
  const { job, links } = result;
  // The first outcome stands, so a redelivered result changes nothing.
  if (!run.state.isPending(job.url) || run.requests.isFollower(job.url)) return;
  run.outbox.noteActivity();
  if (links) recordLinks(run, job, links);
  settle(run, documents, job.url, decide(run, documents, result));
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
function settle(run: Run, documents: Documents, url: string, decision: Decision): void {
  const settled = carryOut(run, documents, url, decision) ? [url] : [];
  for (const leader of settled) {
    for (const job of run.requests.releaseFollowers(leader)) {
      if (carryOut(run, documents, job.url, decideFollower(run, documents, job, leader))) settled.push(job.url);
    }
  }
}

/** Says whether the URL is now settled. */
function carryOut(run: Run, documents: Documents, url: string, decision: Decision): boolean {
  const at = new Date().toISOString();
  switch (decision.kind) {
    case 'continue':
      run.outbox.continue(decision.job);
      return false;
    case 'follow': {
      const { job, leader } = decision;
      if (!run.state.isPending(leader))
        return carryOut(run, documents, url, decideFollower(run, documents, job, leader));
      return !run.requests.follow(job, leader) && carryOut(run, documents, url, REDIRECT_LOOP);
    }
    case 'removal': {
      const { documents: toRemove, reason, moved } = decision;
      run.record({ type: 'removal', url, documents: toRemove, reason, moved, at: decision.at ?? at });
      return true;
    }
    case 'outcome': {
      const { outcome, reason, message, document, bytes } = decision;
      const owned =
        outcome === 'failed' || outcome === 'skipped' ? documents.ownedBy(url).filter((each) => each !== document) : [];
      const expired = expiredAmong(run, documents, owned);
      if (expired.length > 0) run.record({ type: 'removal', url, documents: expired, reason: 'expired', at });
      else
        run.record({
          type: 'outcome',
          url,
          outcome,
          reason,
          message,
          document,
          bytes,
          kept: owned.length > 0 || undefined,
          at,
        });
      return true;
    }
  }
}
