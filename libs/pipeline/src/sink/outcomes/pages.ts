import { isSameMeta } from '@pagemill/core';
import { formatDocument, type Move, type Suspicion } from '@pagemill/corpus';
import { hostOf } from '@pagemill/sources';
import { identityOf, type Job, type PageAnswer } from '../../messages.js';
import { hashDocument, hashWithMeta } from '../../page-hash.js';
import type { Documents, Entry } from '../documents.js';
import { isConfirmed } from '../guards/scope.js';
import { suspect } from '../guards/suspicion.js';
import { checkValidators, dayOf } from '../jobs/validators.js';
import type { Run } from '../runs/run.js';
import { type Decision, EXCLUDED, type FetchedPage, refusal } from './decision.js';
import { awaitedOriginal, canonicalOf, findOriginal, outranks, storedCanonicalOf } from './duplicates.js';
import { leftBehind } from './redirects.js';

/** The page as its document would hold it, with the user's fields in its hashes. */
export function withLabel(documents: Documents, job: Job, page: PageAnswer): FetchedPage['page'] {
  const label = documents.labelOf(identityOf(job), [job.url]);
  if (!label) return page;
  const [hash, textHash] = [page.hash, page.textHash].map((each) => hashWithMeta(each, label.meta));
  return { ...page, ...label, hash, textHash };
}

/** The stored documents that a page may differ from: its own, and the one that its URL used to lead to. */
export function predecessors(documents: Documents, job: Job, page: PageAnswer): { entry: Entry; isAtRisk: boolean }[] {
  const stored = documents.get(identityOf(job));
  const [left] = leftBehind(documents, job, identityOf(job));
  const own = [stored?.hash === page.hash ? undefined : stored, left ? documents.get(left) : undefined];
  if (stored || left) return own.flatMap((entry) => (entry ? { entry, isAtRisk: true } : []));
  const shared = documents.reachedBy(job.url).at(-1);
  return shared ? [{ entry: shared, isAtRisk: false }] : [];
}

/** A hash that was stored by an earlier release may cover what no longer counts as a change. */
async function isUnchanged(documents: Documents, stored: Entry | undefined, page: PageAnswer): Promise<boolean> {
  if (!stored?.hash || stored.hash === page.hash) return stored?.hash === page.hash;
  const earlier = await documents.read(stored);
  return earlier !== undefined && hashDocument(earlier) === page.hash;
}

async function suspicionOf(
  run: Run,
  documents: Documents,
  { job, page }: FetchedPage,
  textHash?: string,
): Promise<Suspicion | undefined> {
  const here = identityOf(job);
  for (const { entry, isAtRisk } of predecessors(documents, job, page)) {
    if ((textHash && entry.textHash === textHash) || isConfirmed(run.settings.confirmChanges, hostOf(entry.url)))
      continue;
    const earlier = await documents.read(entry);
    const [twin] = textHash ? documents.withText(textHash, here) : [];
    const isReshaped = run.sourceOf(job).isReshaped && entry.recipe !== page.recipe;
    const mayConverge = isAtRisk && (entry.url !== here || twin !== undefined);
    const evidence = earlier && suspect(earlier, page, { isReshaped, mayConverge });
    if (evidence) return { ...evidence, document: entry.url, isAtRisk };
  }
  return undefined;
}

function isExcluded(documents: Documents, job: Job): boolean {
  return documents.isExcluded(identityOf(job)) || documents.isExcluded(job.url);
}

/** What a page means for the corpus. Most are stored at once; one that may be a bad night, or a copy, waits. */
export async function decidePage(run: Run, documents: Documents, answered: FetchedPage): Promise<Decision> {
  const { job } = answered;
  const page = withLabel(documents, job, answered.page);
  const fetched = { ...answered, page };
  if (isExcluded(documents, job)) return EXCLUDED;
  const stored = documents.get(identityOf(job));
  const isSame = await isUnchanged(documents, stored, page);
  // Another run wrote it while this request may have been out. Only a request made since can be known to be the later.
  if (stored && !isSame && stored.seq > (job.seen ?? run.settings.sinceSeq ?? Infinity)) {
    return { kind: 'continue', job: { ...job, seen: stored.seq } };
  }
  const textHash = textHashOf(run, fetched, isSame ? stored : undefined);
  const suspicion = await suspicionOf(run, documents, fetched, textHash);
  const awaits = textHash && !isSame ? awaitedOriginal(run, documents, job, page, textHash) : undefined;
  if (suspicion || awaits) return { kind: 'defer', job, fetched: answered, suspicion, awaits };
  return storePage(run, documents, fetched, isSame, textHash);
}

/** A page that has waited for the run's end is to be stored after all. */
export async function acceptPage(run: Run, documents: Documents, answered: FetchedPage): Promise<Decision> {
  const fetched = { ...answered, page: withLabel(documents, answered.job, answered.page) };
  if (isExcluded(documents, fetched.job)) return EXCLUDED;
  const isSame = await isUnchanged(documents, documents.get(identityOf(fetched.job)), fetched.page);
  return storePage(run, documents, fetched, isSame, textHashOf(run, fetched));
}

function textHashOf(run: Run, { job, page }: FetchedPage, unchanged?: Entry): string | undefined {
  return run.mergesDuplicates(job) ? (unchanged?.textHash ?? page.textHash) : undefined;
}

function storePage(run: Run, documents: Documents, fetched: FetchedPage, isSame: boolean, textHash?: string): Decision {
  const { job, page, at } = fetched;
  const here = identityOf(job);
  const stored = documents.get(here);
  const original = textHash ? findOriginal(run, documents, job, textHash, leftBehind(documents, job, here)) : undefined;
  const canonicals = [canonicalOf(page), ...[original, stored].map((entry) => entry && storedCanonicalOf(entry))];
  if (original && !outranks(here, original.url, canonicals))
    return joinOriginal(run, documents, job, original, canonicals[0]);

  const canonical = canonicals[0] ?? canonicals[1] ?? (stored?.copies && canonicals[2]);
  const freshness = {
    ...answeredWell(documents, at),
    fullFetchDay: dayOf(Date.now()),
    etag: page.validators.etag,
    lastModified: page.validators.lastModified,
    scanDigest: page.scanDigest,
    bodyDigest: page.bodyDigest,
    recipe: page.recipe,
    textHash,
    canonical: canonical === here || canonical,
  };
  let written: Omit<Move, 'to'> | undefined;
  if (isSame) {
    documents.link(here, job.url, freshness);
  } else {
    if (stored && isSameMeta(stored.meta, page.meta)) checkValidators(run, documents, job, stored, page);
    const text = formatDocument({ ...page, fetched: at, requestedUrl: here === job.url ? undefined : job.url });
    documents.put(
      {
        url: here,
        hash: page.hash,
        text,
        source: run.sourceOf(job).name,
        sources: page.sources,
        meta: page.meta,
        ...freshness,
      },
      job.url,
      run.id,
    );
    written = { outcome: stored ? 'changed' : 'added', bytes: Buffer.byteLength(text) };
  }
  if (original) {
    documents.merge(original, here, run.id);
    documents.link(here, job.url);
  }
  const arrival = arrive(documents, job, here, written);
  if (!original || stored || arrival.kind !== 'outcome') return arrival;
  // The run has counted this document once already.
  if (original.seq > (run.settings.sinceSeq ?? Infinity)) {
    const message = `the same text as ${original.url}, whose document has moved here`;
    return { ...arrival, outcome: 'skipped', reason: 'duplicate', message, document: here };
  }
  return { ...arrival, reason: 'moved' };
}

/** The page is a copy, so it has no document of its own. */
function joinOriginal(run: Run, documents: Documents, job: Job, original: Entry, canonical?: string): Decision {
  const here = identityOf(job);
  const stored = documents.get(here);
  if (canonical && !original.canonical)
    documents.update(original.url, { canonical: canonical === original.url || canonical });
  if (stored) documents.merge(stored, original.url, run.id);
  documents.addCopy(original.url, here, [job.url]);
  const arrival = arrive(documents, job, original.url);
  if (arrival.kind !== 'outcome') return arrival;
  const message = `the same text as ${original.url}`;
  return { ...refusal({ reason: 'duplicate', message }, original.url), ...(stored && { outcome: 'removed' }) };
}

export function answeredWell(documents: Documents, at: string): Pick<Entry, 'checked' | 'checkedIn' | 'held'> {
  return { checked: at, checkedIn: documents.batch, held: undefined };
}

/** A job has reached its document, and may have written it. */
export function arrive(documents: Documents, job: Job, here: string, written?: Omit<Move, 'to'>): Decision {
  const left = leftBehind(documents, job, here);
  if (!job.hop?.temporary) documents.unlink(job.url, here);
  if (left.length > 0) return { kind: 'removal', documents: left, reason: 'moved', moved: { to: here, ...written } };
  const document = here === job.url ? undefined : here;
  return { kind: 'outcome', outcome: written?.outcome ?? 'unchanged', bytes: written?.bytes, document };
}
