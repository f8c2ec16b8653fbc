/** What a corpus knows of URLs that have no document. Each is a small file, so one is found without the manifest. */
import { readChanges } from './change-log.js';
import { inParallel } from './concurrency.js';
import { digestOf } from './digest.js';
import { readJson, toJson } from './json.js';
import { COPIES, GONE } from './layout.js';
import type { Store } from './port.js';
import type { Writer } from './writer-port.js';

export const copyKey = (url: string): string => `${COPIES}${digestOf(url)}.json`;
const goneKey = (url: string): string => `${GONE}${digestOf(url)}.json`;

/** The URL of the document that has the same text as the page at `url`. */
export async function readOriginal(store: Store, url: string): Promise<string | undefined> {
  return (await readJson<{ document?: string }>(store, copyKey(url)))?.document;
}

/** The mark outlasts the page's return, when it means nothing. */
export function markGone(writer: Pick<Writer, 'saveFile'>, url: string): void {
  writer.saveFile(goneKey(url), toJson({ url }));
}

export async function wasGone(store: Store, url: string): Promise<boolean> {
  return (await store.get(goneKey(url))) !== undefined;
}

/** Release 0.1.0 left no marks. Its log does not say why a document went, so each removal gets one. */
export async function markEarlierRemovals(store: Store): Promise<void> {
  for await (const changes of readChanges(store)) {
    const urls = changes.flatMap(({ change, url, via = [] }) => (change === 'removed' ? [url, ...via] : []));
    await inParallel(new Set(urls), (url) => store.put(goneKey(url), toJson({ url })));
  }
}
