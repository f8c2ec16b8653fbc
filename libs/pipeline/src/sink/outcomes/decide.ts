import { isReason, isSameMeta, REASONS, type Refusal } from '@pagemill/core';
import { hostOf } from '@pagemill/sources';
import { identityOf, type Job, type Result } from '../../messages.js';
import type { Documents } from '../documents.js';
import { relabel } from '../rewrite.js';
import type { Run } from '../runs/run.js';
import { type Decision, isGone, refusal } from './decision.js';
import { answeredWell, arrive, decidePage, predecessors, withLabel } from './pages.js';
import { decideRedirect, leftBehind } from './redirects.js';

/** What an answer means for a URL and its document. Content is staged here; all else waits for the decision. */
export async function decide(run: Run, documents: Documents, { job, at, answer }: Result): Promise<Decision> {
  if (job.hop?.detour && answer.kind !== 'redirect' && answer.kind !== 'unplanned') return refusal(job.hop.detour);
  switch (answer.kind) {
    case 'page':
      return decidePage(run, documents, { job, at, page: answer });
    case 'not-modified': {
      const { whole } = answer;
      const stored = documents.get(identityOf(job));
      // While this request was out, the document was removed or its host was caught out. It is asked for in full.
      if (!stored || (!whole && documents.distrustedHosts.has(hostOf(stored.url)))) return { kind: 'continue', job };
      // A digest speaks for the version that had it, which another run may have replaced.
      if (whole && stored.scanDigest !== job.known?.scanDigest) return { kind: 'continue', job };
      const renewed = whole && {
        etag: whole.validators.etag,
        lastModified: whole.validators.lastModified,
        bodyDigest: whole.bodyDigest,
      };
      documents.link(stored.url, job.url, { ...answeredWell(documents, at), ...renewed });
      const label = documents.labelOf(stored.url);
      if (!label || isSameMeta(label.meta, stored.meta)) return arrive(documents, job, stored.url);
      const bytes = await relabel(documents, stored.url, run.id);
      return bytes ? arrive(documents, job, stored.url, { outcome: 'changed', bytes }) : { kind: 'continue', job };
    }
    case 'redirect':
      return decideRedirect(run, documents, job, answer);
    case 'unplanned':
      run.planIsPublished = false;
      return { kind: 'continue', job };
    default: {
      // A worker of another release may have reasons of its own.
      const refused: Refusal = {
        reason: isReason(answer.reason) ? answer.reason : 'unexpected',
        message: answer.message,
      };
      return REASONS[refused.reason].removes ? withdraw(documents, job, refused) : refusal(refused);
    }
  }
}

/** Reads what `decide` is likely to need of the store, so that a batch's requests can go side by side. */
export async function readAheadFor(documents: Documents, { job, answer }: Result): Promise<void> {
  if (answer.kind === 'page') {
    for (const { entry, isAtRisk } of predecessors(documents, job, withLabel(documents, job, answer)))
      if (isAtRisk) await documents.read(entry);
  } else if ('reason' in answer && isGone(answer.reason) && !documents.get(job.url)) {
    await documents.wasGone(job.url);
  }
}

async function withdraw(documents: Documents, job: Job, answer: Refusal): Promise<Decision> {
  const here = identityOf(job);
  // A document that redirects to a dead end stays: only a stored new one replaces it.
  const toRemove = [here, ...(job.hop ? [] : leftBehind(documents, job, here))].filter((url) => documents.get(url));
  if (toRemove.length > 0) return { kind: 'removal', documents: toRemove, reason: answer.reason };
  const wasCopy = documents.originalOf(here) !== undefined;
  documents.dropCopy(here);
  if (!job.hop?.temporary) documents.unlink(job.url);
  if (!isGone(answer.reason) || documents.ownedBy(job.url).length > 0) return refusal(answer);
  if (wasCopy) documents.markGone(job.url);
  const wasStored = wasCopy || (await documents.wasGone(job.url));
  return refusal(wasStored ? { reason: 'still-gone', message: answer.message } : answer);
}
