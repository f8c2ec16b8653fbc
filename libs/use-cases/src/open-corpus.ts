import { type Corpus, openStore, openCorpus as openWith, requireCorpus, type Store } from '@pagemill/corpus';
import { normalizeUrl } from '@pagemill/sources';

/** Opens a folder or `s3://bucket/prefix` for reading. */
export function openCorpus(location: string | Store = './corpus'): Promise<Corpus> {
  return openWith(location, normalizeUrl);
}

/** The store of a corpus that must be there already. */
export async function openExisting(location: string): Promise<Store> {
  const store = await openStore(location);
  await requireCorpus(store);
  return store;
}
