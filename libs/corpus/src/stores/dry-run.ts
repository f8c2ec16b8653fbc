import { Scratch } from '@pagemill/tables';
import { CLAIMS, DOCS, HISTORY, JOURNAL } from '../layout.js';
import type { Store } from '../port.js';
import { checkKey, isLitter } from './keys.js';

/** Reads through to `store` and keeps every write to itself. Documents are dropped, and the real claim and index are unseen. */
export function dryRunStore(store: Store): Store {
  const scratch = new Scratch();
  /** As Latin-1, which keeps any bytes. */
  const contents = scratch.table<never>();
  const ownKeys = scratch.table<string>();
  const deleted = scratch.table<true>();
  const isHidden = (key: string): boolean => key.startsWith(CLAIMS) || deleted.has(key);
  const isDropped = (key: string): boolean => key.startsWith(DOCS) || key.startsWith(HISTORY);
  const get = async (key: string): Promise<Buffer | undefined> => {
    const own = contents.getText(key);
    return own === undefined ? (isHidden(key) ? undefined : store.get(key)) : Buffer.from(own, 'latin1');
  };
  const put = async (key: string, content: string | Uint8Array): Promise<void> => {
    if (isDropped(checkKey(key)) || isLitter(key)) return;
    contents.setText(key, Buffer.from(content).toString('latin1'));
    ownKeys.set(key, key);
  };
  return {
    location: store.location,
    local: store.local,
    get,
    put,
    async create(key, content) {
      // A live writer takes the same batch numbers, and is no rival.
      if ((!key.startsWith(JOURNAL) && (await get(key))) || ownKeys.has(key)) return false;
      await put(key, content);
      return true;
    },
    async delete(key) {
      deleted.set(key, true);
      contents.delete(key);
      ownKeys.delete(key);
    },
    async *list(folder, after = '') {
      const mine = [...ownKeys.values(folder)].filter((key) => key > after);
      let next = 0;
      for await (const key of store.list(folder, after)) {
        while (next < mine.length && mine[next] < key) yield mine[next++];
        if (mine[next] !== key && !isHidden(key)) yield key;
      }
      yield* mine.slice(next);
    },
    async folders(folder) {
      const names = new Set(await store.folders(folder));
      for (const key of ownKeys.values(folder)) {
        const end = key.indexOf('/', folder.length);
        if (end > 0) names.add(key.slice(folder.length, end));
      }
      return [...names].sort();
    },
  };
}
