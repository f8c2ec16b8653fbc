import { CorpusError, noConditionalWrites } from './errors.js';
import { toJson } from './json.js';
import { MARKER } from './layout.js';
import type { Store } from './port.js';

const FORMAT_VERSION = 1;

/** Throws unless the store holds a corpus that this release can read. */
export async function requireCorpus(store: Store): Promise<void> {
  if (await isCorpus(store)) return;
  throw new CorpusError(
    'no-corpus',
    `there is no corpus at ${store.location}; check the location, or ingest a source first`,
  );
}

/** Makes an empty place a corpus. Anything else that is no corpus is refused untouched, as is an unsafe store. */
export async function ensureCorpus(store: Store): Promise<void> {
  const isNew = !(await isCorpus(store)) && (await begin(store));
  if (store.local) return;
  // Some services, such as Google Cloud Storage, take a conditional write as a plain one. Only trying it tells.
  const marker = await store.get(MARKER);
  if (!marker || !(await store.create(MARKER, marker))) return;
  if (isNew) await store.delete(MARKER);
  throw noConditionalWrites(store.location);
}

/** False where another writer has begun the corpus since the first look. */
async function begin(store: Store): Promise<boolean> {
  const stranger = await firstKey(store);
  if (stranger === undefined) {
    const isCreated = await store.create(MARKER, toJson({ version: FORMAT_VERSION }));
    await store.flush?.();
    return isCreated;
  }
  if (await isCorpus(store)) return false;
  throw new CorpusError(
    'not-a-corpus',
    `${store.location} is not empty (it holds ${JSON.stringify(stranger)}) and is not a pagemill corpus; choose an empty or new place`,
  );
}

export async function firstKey(store: Store, folder = ''): Promise<string | undefined> {
  for await (const key of store.list(folder)) return key;
  return undefined;
}

async function isCorpus(store: Store): Promise<boolean> {
  const marker = await store.get(MARKER);
  if (!marker) return false;
  const version = versionIn(marker);
  if (typeof version !== 'number' || !(version >= 1)) {
    throw new CorpusError(
      'not-a-corpus',
      `${store.location} is not a pagemill corpus: its ${MARKER} gives no format version`,
    );
  }
  if (version > FORMAT_VERSION) {
    throw new CorpusError(
      'newer-format',
      `${store.location} has format version ${version}, newer than the version ${FORMAT_VERSION} that this pagemill knows; upgrade pagemill`,
    );
  }
  return true;
}

function versionIn(marker: Buffer): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(marker)).version;
  } catch {
    return undefined;
  }
}
