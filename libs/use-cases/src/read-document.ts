import { CorpusError, readUrlStatus, type Store, type StoredDocument } from '@pagemill/corpus';
import { normalizeTypedUrl } from '@pagemill/sources';
import { openCorpus } from './open-corpus.js';

/** The document that a URL is, redirects to or is a copy of. Throws `no-document`, and says what became of the URL. */
export async function readDocument(store: Store, typed: string): Promise<StoredDocument> {
  const url = normalizeTypedUrl(typed);
  const corpus = await openCorpus(store);
  const own = await corpus.read(url);
  if (own) return own;
  const { document, lastOutcome } = await readUrlStatus(store, url);
  const elsewhere = document?.url ?? lastOutcome?.document;
  const reached = elsewhere ? await corpus.read(elsewhere) : undefined;
  if (reached) return reached;
  const { outcome, reason, message } = lastOutcome ?? {};
  const why = outcome ? `; it was last ${outcome} as ${reason}${message ? `: ${message}` : ''}` : '';
  throw new CorpusError('no-document', `no document is stored for ${url}${why}`);
}
