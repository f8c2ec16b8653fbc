import { describe, expect, it } from 'vitest';
import { collect } from '../src/concurrency.js';
import {
  type Change,
  keyFor,
  memoryStore,
  openCorpus,
  readFailuresByHost,
  readLatestChanges,
  readRunStates,
  readSize,
  readStale,
  readUrlStatus,
  type Store,
} from '../src/index.js';
import { AT, intercept, open, put, summaryOf, urlOf, write } from './support.js';

const reader = (store: Store) => openCorpus(store, (url) => url.replace(/#.*/, ''));
const seqs = (changes: Change[]) => changes.map(({ seq }) => seq);
const range = (from: number, to: number) => Array.from({ length: to - from + 1 }, (_, index) => from + index);
const pages = (from: number, to: number) => Object.fromEntries(range(from, to).map((page) => [`p${page}`, 'text']));

describe.each([true, false])('the feed, where local is %s', (local) => {
  const make = (): Store => ({ ...memoryStore(), local });

  it('gives exactly what is above any cursor', async () => {
    const store = make();
    for (const [from, to] of [
      [1, 3],
      [4, 998],
      [999, 2100],
      [2101, 2101],
    ])
      await write(store, pages(from, to));
    const corpus = await reader(store);
    for (const since of [0, 1, 3, 500, 998, 999, 1000, 1001, 2000, 2100, 2101]) {
      expect(seqs(await collect(corpus.changes({ since })))).toEqual(range(since + 1, 2101));
    }
    expect(await collect(corpus.changes({ since: 9999 }))).toEqual([]);
    expect(seqs(await readLatestChanges(store, 3))).toEqual([2099, 2100, 2101]);
    await expect(collect(corpus.changes({ since: Number.NaN }))).rejects.toMatchObject({ code: 'invalid-argument' });
  });

  it('reads nothing of the history before the cursor', async () => {
    const store = make();
    for (const batch of range(0, 29)) await write(store, pages(batch * 100 + 1, batch * 100 + 100));
    const read: string[] = [];
    const watched = intercept(store, async ({ method, key }, proceed) => {
      const result = await proceed();
      if (key.startsWith('changes/') && (method === 'get' ? result : local)) read.push(key);
      return result;
    });
    expect(await collect((await reader(watched)).changes({ since: 2850 }))).toHaveLength(150);
    expect([...new Set(read)]).toEqual(['changes/000000002801.jsonl', 'changes/000000002901.jsonl']);
  });

  it('follows a writer until it is told to stop', async () => {
    const store = make();
    await write(store, { a: 'one' });
    const stop = new AbortController();
    const feed = (await reader(store)).changes({ since: 2, follow: true, signal: stop.signal });
    const waiting = feed.next();
    await write(store, { a: 'two', b: 'two' });
    expect((await waiting).value).toMatchObject({ seq: 3, url: urlOf('b') });
    const last = feed.next();
    stop.abort();
    expect((await last).done).toBe(true);
  });

  it.each([1, 2, 3])('throws rather than pass over lost segment %i', async (lost) => {
    const store = make();
    for (const page of [1, 2, 3]) await write(store, pages(page, page));
    await store.delete(`changes/00000000000${lost}.jsonl`);
    await expect(collect((await reader(store)).changes())).rejects.toThrow(`00${lost}.jsonl is missing`);
  });
});

describe('documents', () => {
  const texts = async (store: Store) =>
    (await collect((await reader(store)).documents())).map(({ url, markdown, seq }) => [url, markdown, seq]);

  it('are those of the snapshot and of the changes since, or of the log alone', async () => {
    const store = memoryStore();
    await write(store, { a: 'one', b: 'two', c: 'three' });
    const writer = await open(store);
    put(writer, 'a', 'four');
    writer.remove(urlOf('b'), 'run-1');
    await writer.commit();
    const expected = [
      [urlOf('c'), 'three', 3],
      [urlOf('a'), 'four', 4],
    ];
    expect(await texts(store)).toEqual(expected);
    expect(await readSize(store)).toEqual({ documents: 2, seq: 5 });
    await writer.close();
    for (const key of await collect(store.list('manifest/'))) {
      await store.put(key, 'rubbish');
      expect(await texts(store)).toEqual(expected);
    }
  });

  it('are taken as a writer leaves them, and an error when damaged', async () => {
    const store = memoryStore();
    await write(store, pages(1, 100));
    const documents = (await reader(store)).documents();
    await documents.next();
    await write(store, { p99: null, p100: 'newer' });
    const rest = await collect(documents);
    expect(rest.slice(-2).map(({ url, markdown }) => [url, markdown])).toEqual([
      [urlOf('p98'), 'text'],
      [urlOf('p100'), 'newer'],
    ]);
    await store.put(keyFor(urlOf('p5')), 'cut');
    await expect(texts(store)).rejects.toThrow(/p5-\w+\.md was altered/);
  });

  it('are read by any spelling of their URL', async () => {
    const store = memoryStore();
    await expect(reader(store)).rejects.toMatchObject({ code: 'no-corpus' });
    await write(store, { a: 'one' });
    const corpus = await reader(store);
    expect(await corpus.read(new URL(`${urlOf('a')}#top`))).toMatchObject({
      markdown: 'one',
      metadata: { title: 'a' },
    });
    expect(await corpus.read(urlOf('b'))).toBeUndefined();
  });
});

describe('status', () => {
  it('shows a running run as interrupted once its writer is gone', async () => {
    const store = memoryStore();
    const writer = await open(store);
    writer.saveRunSummary(summaryOf('r1', { state: 'running' }));
    await writer.commit();
    expect(await readRunStates(store, ['r1'])).toMatchObject([{ state: 'running' }]);
    await writer.close();
    expect(await readRunStates(store, ['r1'])).toMatchObject([{ state: 'incomplete', stopped: 'interrupted' }]);
  });

  it('tells failures by host, stale documents, and what became of a URL', async () => {
    const store = memoryStore();
    const writer = await open(store);
    for (const name of ['fresh', 'old']) put(writer, name, 'text');
    writer.touch(urlOf('fresh'), { checked: new Date().toISOString(), via: [urlOf('short')] });
    const fail = (url: string, reason: string) =>
      writer.log('r1', { type: 'outcome', url, outcome: 'failed', reason, at: AT });
    fail('https://b.example/1', 'timeout');
    fail(urlOf('old'), 'timeout');
    fail(urlOf('older'), 'http-403');
    writer.log('r1', { type: 'outcome', url: urlOf('fresh'), outcome: 'skipped', message: 'failed', at: AT });
    writer.log('r2', { type: 'found', source: 0, urls: [urlOf('old')] });
    await writer.commit();
    await writer.close();
    expect(await readFailuresByHost(store, 'r1')).toEqual([
      { host: 'example.com', count: 2, reasons: { timeout: 1, 'http-403': 1 } },
      { host: 'b.example', count: 1, reasons: { timeout: 1 } },
    ]);
    expect((await collect(readStale(store, 3_600_000))).map(({ url }) => url)).toEqual([urlOf('old')]);
    expect(await readUrlStatus(store, urlOf('old'))).toMatchObject({
      waitingIn: 'r2',
      lastOutcome: { run: 'r1', reason: 'timeout' },
    });
    expect((await readUrlStatus(store, urlOf('short'))).document?.url).toBe(urlOf('fresh'));
  });
});
