import { normalizeUrl, parseUrl } from '@pagemill/sources';
import { identityOf, type Job, type PageAnswer } from '../../messages.js';
import { type Documents, type Entry, requestedUrlsOf } from '../documents.js';
import type { Run } from '../runs/run.js';

/** A guess must not keep a whole site waiting, as one of `?id=…` pages would for its bare path. */
const MAX_AWAITING_A_GUESS = 8;
const INDEX_FILE = /\/(?:index|default)\.\w{3,5}$/i;

export function canonicalOf({ metadata }: PageAnswer): string | undefined {
  const url = metadata.canonicalUrl && parseUrl(metadata.canonicalUrl);
  return url ? normalizeUrl(url) : undefined;
}

export function storedCanonicalOf({ url, canonical }: Entry): string | undefined {
  return canonical === true ? url : canonical;
}

/** Whether a document belongs at `url` rather than at `other`. The order of their answers plays no part. */
export function outranks(url: string, other: string, canonicals: (string | undefined)[]): boolean {
  const [is, otherIs] = [canonicals.includes(url), canonicals.includes(other)];
  if (is !== otherIs) return is;
  return url.length === other.length ? url < other : url.length < other.length;
}

/** Whether the run has yet to learn what the page at `url` holds, from some job other than this one. */
function isUndecided({ state }: Run, documents: Documents, url: string, job: Job): boolean {
  const entry = documents.get(url);
  const requested = entry ? requestedUrlsOf(entry) : [url];
  const speakers = requested.includes(url) ? [url] : requested;
  if (speakers.some((each) => each !== job.url && state.isPending(each))) return true;
  return [url, state.arrivalAt(url) ?? url].some((each) => each !== job.url && state.isDeferred(each));
}

/** The document that has a page's text, and is sure to keep it through this run. */
export function findOriginal(
  run: Run,
  documents: Documents,
  job: Job,
  textHash: string,
  leaving: string[],
): Entry | undefined {
  for (const entry of documents.withText(textHash, identityOf(job))) {
    if (leaving.includes(entry.url) || run.state.isRemoving(entry.url)) continue;
    if (!isUndecided(run, documents, entry.url, job)) return entry;
  }
  return undefined;
}

/** The better URLs that a page is commonly a copy of. */
function likelyOriginals(url: string, canonical: string | undefined): string[] {
  if (canonical === url) return [];
  const bare = url.split('?', 1)[0];
  const folder = bare.replace(INDEX_FILE, '/');
  return [canonical ?? url, bare, folder, folder.replace(/\/$/, '')].filter((each) => each !== url);
}

/** A URL whose answer should be in before this page is stored, which may otherwise be added only to be removed. */
export function awaitedOriginal(
  run: Run,
  documents: Documents,
  job: Job,
  page: PageAnswer,
  textHash: string,
): string | undefined {
  const here = identityOf(job);
  const [sameText] = documents.withText(textHash, here);
  const known = [sameText, documents.originalOf(here)].find(
    (entry) => entry && isUndecided(run, documents, entry.url, job),
  );
  if (known || documents.get(here)) return known?.url;
  return likelyOriginals(here, canonicalOf(page)).find(
    (url) => isUndecided(run, documents, url, job) && run.state.countAwaiting(url) < MAX_AWAITING_A_GUESS,
  );
}
