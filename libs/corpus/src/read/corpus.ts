import { type ChangeQuery, readChanges } from '../change-log.js';
import { CorpusError } from '../errors.js';
import { type ChunkOptions, type ExportOptions, type ExportRecord, exportRecords } from '../export/records.js';
import { requireCorpus } from '../format.js';
import { type DocumentVersion, readVersion, readVersions } from '../history.js';
import { keyFor } from '../layout.js';
import type { Store } from '../port.js';
import type { Change } from '../records.js';
import { openStore } from '../stores/open.js';
import { readOriginal } from '../url-notes.js';
import { type CorpusDocument, documentIn, readDocuments, type StoredDocument } from './documents.js';
import { type Filter, filterChanges, matcherOf } from './filter.js';
import { checkCursor, selectAll } from './latest.js';

/** A corpus, for reading. It takes no claim, and may be used while a run writes. */
export interface Corpus {
  readonly location: string;
  /** The change feed in order, each change once. A change's document may since have changed again, or gone. */
  changes(query?: ChangeQuery & Filter): AsyncGenerator<Change>;
  /** Every live document. */
  documents(filter?: Filter): AsyncGenerator<CorpusDocument>;
  /** The document stored for a URL, which is the one that its redirects ended at, or for a copy of that page. */
  read(url: string | URL): Promise<StoredDocument | undefined>;
  /** The earlier versions of a document, live or removed, that the history still has. Oldest first. */
  versions(url: string | URL): Promise<DocumentVersion[]>;
  /** What a change replaced or removed, while the history has it. */
  before(change: Pick<Change, 'url' | 'seq'>): Promise<DocumentVersion | undefined>;
  /** What `pagemill export` prints, as objects. */
  export(options?: ExportOptions & ChunkOptions): AsyncGenerator<ExportRecord>;
}

export async function openCorpus(location: string | Store, normalizeUrl: (url: string) => string): Promise<Corpus> {
  const store = typeof location === 'string' ? await openStore(location) : location;
  await requireCorpus(store);
  const identify = (given: string | URL): string => {
    if (!URL.canParse(`${given}`)) throw new CorpusError('invalid-argument', `${JSON.stringify(given)} is not a URL`);
    return normalizeUrl(`${given}`);
  };
  const readAt = async (url: string): Promise<StoredDocument | undefined> => {
    const key = keyFor(url);
    const content = await store.get(key);
    return content && { url, key, ...documentIn(store, key, content) };
  };
  return {
    location: store.location,
    async *changes(query = {}) {
      checkCursor(query.since);
      const matches = matcherOf(query);
      for await (const changes of readChanges(store, query)) {
        for (const change of filterChanges(changes, matches)) {
          if (query.signal?.aborted) return;
          yield change;
        }
      }
    },
    async *documents(filter = {}) {
      yield* readDocuments(store, await selectAll(store, matcherOf(filter)));
    },
    async read(given) {
      const url = identify(given);
      const own = await readAt(url);
      const original = own ? undefined : await readOriginal(store, url);
      return original ? readAt(original) : own;
    },
    versions: async (url) => readVersions(store, identify(url)),
    before: (change) => readVersion(store, change),
    async *export(options) {
      yield* (await exportRecords(store, options)).records;
    },
  };
}
