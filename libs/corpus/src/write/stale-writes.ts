import { readSegment } from '../change-log.js';
import { inParallel } from '../concurrency.js';
import { digestOf } from '../digest.js';
import { Damage, orDamage } from '../errors.js';
import type { Intent } from '../journal.js';
import { readJson, toJson } from '../json.js';
import { CHANGES, numberOf, TAKEOVERS } from '../layout.js';
import type { Store } from '../port.js';
import type { Change, ManifestEntry } from '../records.js';

const WATCHED_MS = 30 * 86_400_000;

/**
 * A batch that one writer left and another finished. The first may only have been frozen, with a write past its last
 * look at the claim. No store can refuse that write, so later runs look for it.
 */
interface Takeover {
  /** The first seq of each of the batch's segments of the log. */
  segments: number[];
  at: string;
}

async function readTakeovers(store: Store): Promise<Takeover[]> {
  const takeovers = await orDamage(readJson<Takeover[]>(store, TAKEOVERS));
  return Array.isArray(takeovers) ? takeovers.filter(({ at }) => Date.now() - Date.parse(at) < WATCHED_MS) : [];
}

export async function noteTakeover(store: Store, { writes }: Intent): Promise<void> {
  const segments = writes.filter(({ key }) => key.startsWith(CHANGES)).map(({ key }) => numberOf(key));
  if (segments.length === 0) return;
  await store.put(TAKEOVERS, toJson([...(await readTakeovers(store)), { segments, at: new Date().toISOString() }]));
}

/** Deletes the removed documents that a stale write brought back, and returns the URLs of the live ones that it hit. */
export async function findStaleWrites(
  store: Store,
  entryOf: (url: string) => ManifestEntry | undefined,
): Promise<string[]> {
  const overwritten: string[] = [];
  const check = async ({ url, key, digest }: Change): Promise<void> => {
    const entry = entryOf(url);
    if (entry?.digest === digest) return;
    const content = await store.get(key);
    if ((content && digestOf(content)) !== digest) return;
    if (entry) overwritten.push(url);
    else await store.delete(key);
  };
  for (const first of (await readTakeovers(store)).flatMap(({ segments }) => segments)) {
    const changes = await orDamage(readSegment(store, first));
    if (changes && !(changes instanceof Damage)) await inParallel(changes, check);
  }
  return overwritten;
}
