import { collect, readAhead } from './concurrency.js';
import { digestOf } from './digest.js';
import type { DocumentContent } from './document.js';
import { HISTORY, padded } from './layout.js';
import type { Store } from './port.js';
import { documentIn } from './read/documents.js';
import type { Change } from './records.js';

/** What a document held until a change replaced or removed it. */
export interface DocumentVersion extends DocumentContent {
  /** The seq of that change. */
  until: number;
}

/** One of 256 folders, so that a document's versions are found without listing the whole history. */
export const historyFolder = (url: string): string => `${HISTORY}${digestOf(url).slice(0, 2)}/`;
export const versionPrefix = (url: string): string => `${historyFolder(url)}${digestOf(url)}-`;

/** Where the file that a change replaced or removed is kept. */
export const versionKey = ({ url, seq }: Pick<Change, 'url' | 'seq'>): string =>
  `${versionPrefix(url)}${padded(seq)}.md`;

export function readVersionFile(store: Store, change: Pick<Change, 'url' | 'seq'>): Promise<Buffer | undefined> {
  return store.get(versionKey(change));
}

export async function readVersion(
  store: Store,
  change: Pick<Change, 'url' | 'seq'>,
): Promise<DocumentVersion | undefined> {
  const content = await readVersionFile(store, change);
  return content && { ...documentIn(store, versionKey(change), content), until: change.seq };
}

/** Oldest first. */
export async function readVersions(store: Store, url: string): Promise<DocumentVersion[]> {
  const prefix = versionPrefix(url);
  const seqs: number[] = [];
  for await (const key of store.list(historyFolder(url), prefix)) {
    if (!key.startsWith(prefix)) break;
    seqs.push(Number.parseInt(key.slice(prefix.length), 10));
  }
  const versions = await collect(readAhead(seqs, (seq) => readVersion(store, { url, seq })));
  return versions.filter((version) => version !== undefined);
}
