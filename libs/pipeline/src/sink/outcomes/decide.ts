import { isReason, REASONS, type Refusal } from '@pagemill/core';
import { contentHash, formatDocument, type Move } from '@pagemill/corpus';
import { type Answer, identityOf, type Job, type Result } from '../../messages.js';
import type { Documents } from '../documents.js';
import type { Run } from '../runs/run.js';
import { type Decision, EXCLUDED, refusal } from './decision.js';
import { decideRedirect, leftBehind } from './redirects.js';

/** What an answer means for a URL and its document. Content is staged here; all else waits for the decision. */
export function decide(run: Run, documents: Documents, { job, at, answer }: Result): Decision {
  switch (answer.kind) {
    case 'page':
      return store(run, documents, job, at, answer);
    case 'not-modified': {
      const stored = documents.get(identityOf(job));
      // Another run removed the document while this request was out; it is asked for again, without validators.
      if (!stored) return { kind: 'continue', job };
      documents.touch(stored, job.url, stored.checked > at ? undefined : { checked: at });
      return arrive(documents, job, stored.url);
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
      return REASONS[refused.reason].removes ? withdraw(documents, job, at, refused) : refusal(refused);
    }
  }
}

function store(
  run: Run,
  documents: Documents,
  job: Job,
  at: string,
  page: Extract<Answer, { kind: 'page' }>,
): Decision {
  const here = identityOf(job);
  if (documents.isExcluded(here) || documents.isExcluded(job.url)) return EXCLUDED;
  const stored = documents.get(here);
  const { markdown, metadata, hash, recipe, validators } = page;
  const requestedUrl = here === job.url ? undefined : job.url;
  const content = requestedUrl && contentHash(markdown.replace(/\]\([^)]*\)/g, ''), {});
  const freshness = { checked: at, etag: validators.etag, lastModified: validators.lastModified, recipe };
  const isOutdated = stored !== undefined && stored.checked > at;
  if (stored && (stored.hash === hash || isOutdated)) {
    documents.touch(stored, job.url, isOutdated ? undefined : freshness);
    return arrive(documents, job, here, { content });
  }
  const { name } = run.settings.sources[job.source ?? 0];
  const text = formatDocument({ markdown, metadata, hash, fetched: at, requestedUrl });
  documents.put({ url: here, hash, text, source: name, ...freshness }, job.url, run.id);
  return arrive(documents, job, here, {
    outcome: stored ? 'changed' : 'added',
    bytes: Buffer.byteLength(text),
    content,
  });
}

/** A job has reached its document, and may have written it. */
function arrive(documents: Documents, job: Job, here: string, written?: Omit<Move, 'to'>): Decision {
  const left = leftBehind(documents, job, here);
  if (!job.hop?.temporary) documents.unlink(job.url, here);
  if (left.length > 0) return { kind: 'removal', documents: left, reason: 'moved', moved: { to: here, ...written } };
  const document = here === job.url ? undefined : here;
  return { kind: 'outcome', outcome: written?.outcome ?? 'unchanged', bytes: written?.bytes, document };
}

function withdraw(documents: Documents, job: Job, at: string, answer: Refusal): Decision {
  const here = identityOf(job);
  // A document that redirects to a dead end stays: only a stored new one replaces it.
  const toRemove = [here, ...(job.hop ? [] : leftBehind(documents, job, here))].filter((url) => documents.get(url));
  if (toRemove.length > 0) return { kind: 'removal', documents: toRemove, reason: answer.reason, at };
  if (!job.hop?.temporary) documents.unlink(job.url);
  return refusal(answer);
}
