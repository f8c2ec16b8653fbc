import { readAhead } from '../concurrency.js';
import { digestOf } from '../digest.js';
import { type DocumentContent, parseDocument } from '../document.js';
import { Damage } from '../errors.js';
import type { Store } from '../port.js';
import { type ManifestEntry, sourcesOf } from '../records.js';
import { LaterWrites } from './later-writes.js';
import type { Selection } from './latest.js';

/** The fault of a document that has no file. */
export const MISSING = 'is missing';

export interface StoredDocument extends DocumentContent {
  url: string;
  key: string;
}

export interface CorpusDocument extends StoredDocument {
  /** The source whose page wrote it. */
  source: string;
  /** All that list it. */
  sources: string[];
  /** Its latest change, as of the start of the reading. */
  seq: number;
}

/** Told of a missing or altered document, which is then left out. Without it, such a document is an error. */
export type OnDamage = (url: string, error: Error) => void;

export function documentIn(store: Store, key: string, content: Buffer): DocumentContent {
  try {
    return parseDocument(content.toString());
  } catch {
    throw new Damage(store.location, key, 'is not a pagemill document');
  }
}

/** A document's file, checked against its entry. One that a writer has since changed or removed is taken as it is. */
export async function readChecked(
  store: Store,
  { key, digest }: ManifestEntry,
  later: LaterWrites,
): Promise<Buffer | undefined | Damage> {
  const content = await store.get(key);
  if ((content && digestOf(content) === digest) || (await later.include(key))) return content;
  return new Damage(store.location, key, content ? 'was altered' : MISSING);
}

export async function* readDocuments(
  store: Store,
  { entries, cursor, matches }: Omit<Selection, 'removals'>,
  onDamage?: OnDamage,
): AsyncGenerator<CorpusDocument> {
  const later = new LaterWrites(store, cursor);
  const read = async (entry: ManifestEntry): Promise<[ManifestEntry, Buffer | undefined | Damage]> => [
    entry,
    await readChecked(store, entry, later),
  ];
  for await (const [entry, content] of readAhead(entries, read)) {
    const { url, key, source, seq } = entry;
    if (content instanceof Damage) {
      if (!onDamage) throw content;
      onDamage(url, content);
    } else if (content) {
      const document = { url, key, source, sources: sourcesOf(entry), seq, ...documentIn(store, key, content) };
      // The file may be newer than its entry, and somebody else's by now.
      if (matches?.(document) ?? true) yield document;
    }
  }
}
