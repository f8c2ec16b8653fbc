import type { Refusal } from '@pagemill/core';
import { MAX_REDIRECTS } from '@pagemill/fetch';
import { hostOf, normalizeUrl } from '@pagemill/sources';
import { type Answer, type Hop, identityOf, type Job } from '../../messages.js';
import type { Documents } from '../documents.js';
import type { Run } from '../runs/run.js';
import { type Decision, EXCLUDED, REDIRECT_LOOP, refusal } from './decision.js';

/** Redirects pass through the sink, so that each hop waits its turn at its host and no page is asked for twice. */
export function decideRedirect(
  run: Run,
  documents: Documents,
  job: Job,
  { location, permanent, cookies }: Extract<Answer, { kind: 'redirect' }>,
): Decision {
  const [here, target] = [identityOf(job), normalizeUrl(location)];
  const hop: Hop = { ...job.hop, url: location, count: (job.hop?.count ?? 0) + 1, cookies, detour: undefined };
  const next: Job = { ...job, hop, attempt: undefined, seen: undefined };
  const detour = job.hop?.detour;
  if (hop.count > MAX_REDIRECTS) return detour ? refusal(detour) : REDIRECT_LOOP;
  if (target === (detour?.url ?? here)) return { kind: 'continue', job: next };

  /** A site that wants a cookie sends its visitors away for one, and then back. */
  const unlessItReturns = (refused: Refusal, url = here): Decision =>
    documents.isExcluded(target) || !mayLeadBack(url, location, Boolean(cookies), job.links)
      ? refusal(refused)
      : {
          kind: 'continue',
          job: { ...next, hop: { ...hop, temporary: job.hop?.temporary, detour: { ...refused, url } } },
        };
  if (detour) return unlessItReturns(detour, detour.url);

  const isStored = documents.get(here) !== undefined;
  const message = `it redirects to ${target}`;
  if (!permanent) hop.temporary = true;
  if (isStored && !hop.temporary) hop.from ??= here;
  if (documents.isExcluded(target)) return EXCLUDED;
  if (isStored && !permanent) return unlessItReturns({ reason: 'temporary-redirect', message });

  const source = job.source ?? 0;
  if (job.links && run.state.sources[source].depthOf(job.url) === 0) {
    run.record({ type: 'root', source, url: target, from: job.url });
    documents.labels.noteMovedRoot(run.sourceOf(job).name, job.url, target);
  } else if (job.links && !run.state.sources[source].siteOf(target)?.covers(target)) {
    return (permanent ? refusal : unlessItReturns)({ reason: 'out-of-scope', message });
  }
  const leader = run.requests.claimant(target) ?? (run.state.has(target) ? target : job.url);
  if (leader !== job.url) return { kind: 'follow', job: next, leader };
  run.requests.claim(target, job.url);
  return { kind: 'continue', job: next };
}

/** A gate keeps the way back in a cookie or in its query. A crawl leaves its host only for one that names that host. */
function mayLeadBack(url: string, location: string, hasCookies: boolean, isCrawl = false): boolean {
  const { search } = new URL(location);
  if (isCrawl && hostOf(location) !== hostOf(url)) return search.includes(new URL(url).hostname);
  return hasCookies || search !== '';
}

/** Where a shared URL sends a visitor may depend on the cookies, so only a page at that very URL stands for others. */
function mustAskItself(run: Run, job: Job, leader: string): boolean {
  if (!job.hop?.cookies) return false;
  if (run.state.isDeferred(leader)) return true;
  const resolution = run.state.resolutionOf(leader);
  return 'reason' in resolution || resolution.document !== identityOf(job);
}

/** The stored documents that a job's URL used to lead to, now that it leads to `here` for good. */
export function leftBehind(documents: Documents, { url, hop }: Job, here: string): string[] {
  if (hop ? hop.temporary : !documents.leadsElsewhere(url)) return [];
  const left = new Set([...documents.ownedBy(url), hop?.from ?? here]);
  return [...left].filter((each) => each !== here && documents.get(each));
}

/** The decision for a job that redirected to where `leader`, now settled, went. */
export function decideFollower(run: Run, documents: Documents, job: Job, leader: string): Decision {
  if (mustAskItself(run, job, leader)) return { kind: 'continue', job };
  if (run.state.isDeferred(leader)) {
    const leaves = job.hop !== undefined && leftBehind(documents, job, identityOf(job)).length > 0;
    return { kind: 'defer', job, follows: leader, leaves };
  }
  const resolution = run.state.resolutionOf(leader);
  if ('reason' in resolution) return refusal(resolution);
  const stored = documents.get(resolution.document) ?? documents.originalOf(resolution.document);
  const left = stored && job.hop ? leftBehind(documents, job, stored.url) : [];
  // A move may yet be held, so it is linked only when it is carried out.
  if (stored && left.length > 0)
    return { kind: 'removal', documents: left, reason: 'moved', moved: { to: stored.url, through: identityOf(job) } };
  if (stored) documents.linkThrough(stored.url, identityOf(job), job.url);
  return refusal({ reason: 'duplicate', message: `the same page as ${leader}` }, stored?.url);
}
