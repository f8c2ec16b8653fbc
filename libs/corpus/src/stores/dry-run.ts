import { collect } from '../concurrency.js';
import { CLAIMS, DOCS, HISTORY, JOURNAL } from '../layout.js';
import type { Store } from '../port.js';
import { memoryStore } from './memory.js';

/** Reads through to `store` and keeps every write to itself. Documents are dropped, and the real claim is unseen. */
export function dryRunStore(store: Store): Store {
  const own = memoryStore();
  const deleted = new Set<string>();
  const isHidden = (key: string): boolean => key.startsWith(CLAIMS) || deleted.has(key);
  const get = async (key: string): Promise<Buffer | undefined> =>
    (await own.get(key)) ?? (isHidden(key) ? undefined : store.get(key));
  return {
    location: store.location,
    local: store.local,
    get,
    async put(key, content) {
      if (!key.startsWith(DOCS) && !key.startsWith(HISTORY)) await own.put(key, content);
    },
    async create(key, content) {
      // A live writer takes the same batch numbers, and is no rival.
      if (!key.startsWith(JOURNAL) && (await get(key))) return false;
      return own.create(key, content);
    },
    async delete(key) {
      deleted.add(key);
      await own.delete(key);
    },
    async *list(folder, after) {
      const mine = await collect(own.list(folder, after));
      let next = 0;
      for await (const key of store.list(folder, after)) {
        while (next < mine.length && mine[next] < key) yield mine[next++];
        if (mine[next] !== key && !isHidden(key)) yield key;
      }
      yield* mine.slice(next);
    },
    folders: async (folder) => [...new Set([...(await store.folders(folder)), ...(await own.folders(folder))])].sort(),
  };
}
