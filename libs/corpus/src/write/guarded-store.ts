import { setTimeout as sleep } from 'node:timers/promises';
import { inGroups } from '../concurrency.js';
import { CorpusError } from '../errors.js';
import type { Store } from '../port.js';
import type { WriterOptions } from '../writer-port.js';
import type { Claim } from './claim.js';

export type Persist = <T>(step: () => Promise<T>) => Promise<T>;

const LONGEST_PAUSE_MS = 2_000;
const KEYS_PER_PAGE = 1000;

export const once: Persist = (step) => step();

/** Repeats a step through an outage or a full disk. However many steps are failing, the trouble is told once. */
export function persistence({ patienceMs, onTrouble, signal }: WriterOptions): Persist {
  let failing = 0;
  return async (step) => {
    let giveUpAt: number | undefined;
    for (let pause = 50; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
      try {
        const result = await step();
        if (giveUpAt !== undefined && --failing === 0) onTrouble?.(undefined);
        return result;
      } catch (error) {
        if (error instanceof CorpusError && (error.code === 'fenced' || error.code === 'damaged')) throw error;
        if (giveUpAt === undefined && failing++ === 0) onTrouble?.(error as Error);
        giveUpAt ??= performance.now() + patienceMs;
        const left = giveUpAt - performance.now();
        if (left <= 0 || signal?.aborted) throw error;
        await sleep(Math.min(pause, left), undefined, { signal }).catch(() => {});
      }
    }
  };
}

/** The store as its writer uses it: no write goes out without the claim. */
export function guardedStore(store: Store, claim: Claim, persist: Persist = once): Store {
  const held = (): Promise<void> => claim.ensureHeld();
  const write = <T>(step: () => Promise<T>): Promise<T> => persist(() => held().then(step));
  return {
    location: store.location,
    local: store.local,
    get: (key) => persist(() => store.get(key)),
    put: (key, content) => write(() => store.put(key, content, held)),
    create: (key, content) => write(() => store.create(key, content, held)),
    delete: (key) => write(() => store.delete(key, held)),
    async *list(folder, after) {
      let pages: AsyncGenerator<string[]> | undefined;
      let last = after;
      const nextPage = async (): Promise<string[] | undefined> => {
        // A listing that failed starts again where it had got to.
        const reading = pages ?? inGroups(store.list(folder, last), KEYS_PER_PAGE);
        pages = undefined;
        const { value } = await reading.next();
        pages = reading;
        return value;
      };
      for (let page = await persist(nextPage); page; page = await persist(nextPage)) {
        last = page.at(-1);
        yield* page;
      }
    },
    listUnsorted: store.listUnsorted?.bind(store),
    deleteFolder: async (folder) => write(async () => store.deleteFolder?.(folder)),
    folders: (folder) => persist(() => store.folders(folder)),
    flush: () => persist(async () => store.flush?.()),
  };
}
