import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { collect } from '../src/concurrency.js';
import {
  contentHash,
  formatDocument,
  openWriter,
  type RunSummary,
  readSourceRecord,
  type Store,
  type Writer,
} from '../src/index.js';

export const AT = '2026-01-01T00:00:00.000Z';

export function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'pagemill-corpus-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export const urlOf = (name: string) => (name.includes('://') ? name : `https://example.com/${name}`);

export const open = (store: Store, options = {}) => openWriter(store, { patienceMs: 0, ...options });

export function put(writer: Writer, name: string, markdown: string, more = {}) {
  const metadata = { title: name, url: urlOf(name), ...more };
  const hash = contentHash(markdown, metadata);
  const text = formatDocument({ markdown, metadata, hash, fetched: AT });
  writer.put({ url: metadata.url, hash, text, source: 'list', checked: AT, etag: '"1"' }, 'run-1');
}

/** Replaces a source's URLs. */
export async function list(writer: Writer, name: string, urls: Iterable<[string, number]>) {
  const listing = await writer.listings.open(name);
  for (const [url] of [...listing]) listing.delete(url);
  for (const [url, depth] of urls) listing.set(url, depth);
  listing.ensureStored();
}

export const entriesOf = ({ manifest }: Writer) =>
  Object.fromEntries([...manifest.values()].map((entry) => [entry.url, entry]));

/** One batch: a page's Markdown, or null to remove it. */
export async function write(store: Store, pages: Record<string, string | null>) {
  const writer = await open(store);
  for (const [name, markdown] of Object.entries(pages)) {
    if (markdown === null) writer.remove(urlOf(name), 'run-1');
    else put(writer, name, markdown);
  }
  if (writer.manifest.size > 0 && !(await readSourceRecord(store, 'list'))) {
    writer.saveSource({ name: 'list', location: '-', options: {} });
    await list(writer, 'list', []);
  }
  await writer.commit();
  await writer.close();
}

export function summaryOf(run: string, more: Partial<RunSummary> = {}): RunSummary {
  const counts = { total: 0, added: 0, changed: 0, unchanged: 0, removed: 0, skipped: 0, failed: 0, malformed: 0 };
  const rest = { sealed: true, bytes: 0, pagesPerSecond: 0, ok: true, failures: {}, skips: {}, problems: [] };
  return { run, kind: 'ingest', state: 'complete', started: AT, ...counts, ...rest, ...more };
}

export async function contentsOf(store: Store, folder = '') {
  const keys = await collect(store.list(folder));
  return Object.fromEntries(await Promise.all(keys.map(async (key) => [key, String(await store.get(key))])));
}

export type Call = { method: 'get' | 'put' | 'create' | 'delete' | 'list'; key: string };

/** The same store, with `around` wrapped about each call. */
export function intercept(
  store: Store,
  around: (call: Call, proceed: () => Promise<unknown>) => Promise<unknown>,
): Store {
  const call = <T>(method: Call['method'], key: string, proceed: () => Promise<T>) =>
    around({ method, key }, proceed) as Promise<T>;
  return {
    location: store.location,
    local: store.local,
    get: (key) => call('get', key, () => store.get(key)),
    put: (key, content) => call('put', key, () => store.put(key, content)),
    create: (key, content) => call('create', key, () => store.create(key, content)),
    delete: (key) => call('delete', key, () => store.delete(key)),
    async *list(folder, after) {
      yield* await call('list', folder, () => collect(store.list(folder, after)));
    },
    folders: (folder) => store.folders(folder),
  };
}
