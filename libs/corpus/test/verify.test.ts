import { describe, expect, it } from 'vitest';
import { readSourceUrls } from '../../../test/support/listing.js';
import { collect } from '../src/concurrency.js';
import { keyFor, memoryStore, readChanges, repairCorpus, type Store, verifyCorpus } from '../src/index.js';
import { AT, contentsOf, intercept, list, open, put, urlOf, write } from './support.js';

const segment = (first: number) => `changes/${`${first}`.padStart(12, '0')}.jsonl`;
const keyOf = (name: string) => keyFor(urlOf(name));

/** Segments start at 1, 4 and 7; a, c, d and e are live. */
async function sample() {
  const store = memoryStore();
  await write(store, { a: '$19', b: 'two', c: 'three' });
  await write(store, { b: null, c: 'four', d: 'five' });
  const writer = await open(store);
  put(writer, 'e', 'six');
  writer.saveSource({ name: 'list', location: '-', options: {} });
  await list(writer, 'list', new Map([...'acde'].map((name) => [urlOf(name), 0])));
  await writer.commit();
  await writer.close();
  return store;
}

const edit = async (store: Store, key: string, from: string | RegExp, to: string) =>
  store.put(key, String(await store.get(key)).replace(from, to));
const find = async (store: Store, folder: string, name: RegExp) =>
  (await collect(store.list(folder))).find((key) => name.test(key)) ?? '';
const deleteAll = async (store: Store, ...folders: string[]) => {
  for (const folder of folders) for await (const key of store.list(folder)) await store.delete(key);
};

async function replay(store: Store) {
  const keys = new Set<string>();
  for (const { change, key } of (await collect(readChanges(store))).flat())
    keys[change === 'removed' ? 'delete' : 'add'](key);
  return [...keys].sort();
}

const DAMAGE: [string, string, (store: Store) => Promise<unknown>][] = [
  ['a lost manifest', 'manifest', (store) => deleteAll(store, 'manifest/')],
  ['a corrupt head', 'manifest', (store) => store.put('manifest/head.json', '{')],
  [
    'an altered manifest',
    'manifest',
    async (store) => edit(store, await find(store, 'manifest/', /jsonl/), 'list', 'lost'),
  ],
  ['a lost first segment', 'log', (store) => store.delete(segment(1))],
  ['a lost middle segment', 'log', (store) => store.delete(segment(4))],
  ['a lost last segment', 'log', (store) => store.delete(segment(7))],
  ['a segment cut at a line', 'log', (store) => edit(store, segment(4), /\n.*\n$/, '\n')],
  ['a segment cut in a line', 'log', (store) => edit(store, segment(7), /.{9}\n$/, '')],
  ['an altered hash in the log', 'log', (store) => edit(store, segment(7), '"hash":"', '"hash":"0')],
  ['an altered URL in the log', 'log', (store) => edit(store, segment(1), 'com/a"', 'com/z"')],
  ['a strange file in the log', 'log', (store) => store.put('changes/notes.txt', 'mine')],
  ['a lost manifest and segment', 'manifest', (store) => deleteAll(store, 'manifest/', segment(7))],
  ['a lost manifest and log', 'stray', (store) => deleteAll(store, 'manifest/', 'changes/')],
  ['a stray', 'stray', (store) => store.put('docs/example.com/notes.md', 'mine')],
  ["a source's lost URLs", 'record', async (store) => store.delete(await find(store, 'sources/', /part/))],
  ["a source's lost folder", 'record', (store) => deleteAll(store, 'sources/')],
  ["a source's lost record", 'record', async (store) => store.delete(await find(store, 'sources/', /source.json/))],
  ["a source's lost head", 'record', async (store) => store.delete(await find(store, 'sources/', /head.json/))],
  ["a run's corrupt summary", 'record', (store) => store.put('runs/r1/summary.json', '{')],
];

describe('verify', () => {
  it('finds a sound corpus sound', async () => {
    expect(await verifyCorpus(await sample())).toEqual({
      ok: true,
      documents: 4,
      seq: 7,
      unfinishedBatch: false,
      problems: [],
    });
  });

  it.each(DAMAGE)(
    'finds %s, and a repair loses no document and leaves a feed that replays to them',
    async (_, kind, damage) => {
      const store = await sample();
      const documents = await contentsOf(store, 'docs/');
      await damage(store);
      const damaged = await contentsOf(store);
      expect((await verifyCorpus(store)).problems[0]).toMatchObject({ kind });
      expect(await contentsOf(store)).toEqual(damaged);
      expect((await repairCorpus(store)).refetch).toEqual([]);
      expect(await verifyCorpus(store)).toMatchObject({ problems: [], documents: 4 });
      expect(await contentsOf(store, 'docs/')).toEqual(documents);
      expect((await readSourceUrls(store, 'list')).size).toBe(4);
      await write(store, { f: 'later' });
      expect(await replay(store)).toEqual([...'acdef'].map(keyOf));
      expect((await verifyCorpus(store)).problems).toEqual([]);
    },
  );

  it('finds any change to a document, and a repair marks it for fetching', async () => {
    const store = await sample();
    await edit(store, keyOf('a'), '$19', '$91');
    await store.delete(keyOf('d'));
    expect((await verifyCorpus(store)).problems).toEqual([
      { kind: 'document', key: keyOf('a'), fault: 'was altered', url: urlOf('a') },
      { kind: 'document', key: keyOf('d'), fault: 'is missing', url: urlOf('d') },
    ]);
    expect((await repairCorpus(store)).refetch).toEqual(
      [...'ad'].map((name) => ({ url: urlOf(name), source: 'list' })),
    );
    expect((await verifyCorpus(store)).problems).toHaveLength(2);
    const writer = await open(store);
    expect(writer.manifest.get(urlOf('a'))).toMatchObject({ hash: '' });
    expect(writer.manifest.get(urlOf('a'))?.etag).toBeUndefined();
    await writer.close();
  });

  it('rebuilds from the log which URLs lead to a document', async () => {
    const store = memoryStore();
    const writer = await open(store);
    writer.put({ url: urlOf('long'), hash: 'h', text: '', source: 'list', checked: AT, via: [urlOf('short')] }, 'r1');
    await writer.commit();
    await writer.close();
    await deleteAll(store, 'manifest/', 'docs/');
    expect((await repairCorpus(store)).refetch).toEqual([{ url: urlOf('short'), source: 'list' }]);
  });

  it('sets aside, and neither revives nor deletes, a removed document that was put back', async () => {
    const store = await sample();
    const file = String(await store.get(keyOf('a')));
    await write(store, { a: null });
    await store.put(keyOf('a'), file);
    expect((await repairCorpus(store)).setAside).toEqual([keyOf('a')]);
    expect(Object.values(await contentsOf(store, 'strays/'))).toEqual([file]);
    expect(await verifyCorpus(store)).toMatchObject({ ok: true, documents: 3 });
  });

  it('sees no damage at any step of a writer', async () => {
    const store = memoryStore();
    await write(store, {});
    const verdicts: Awaited<ReturnType<typeof verifyCorpus>>[] = [];
    const watched = intercept(store, async (_, proceed) => {
      verdicts.push(await verifyCorpus(store));
      return proceed();
    });
    await write(watched, { a: 'one', b: 'two' });
    await write(watched, { a: 'three', b: null, c: 'four' });
    expect(verdicts.flatMap(({ problems }) => problems)).toEqual([]);
    expect(verdicts.some(({ unfinishedBatch }) => unfinishedBatch)).toBe(true);
  });

  it('sees no damage when a writer comes and goes at any step of its own', async () => {
    for (let step = 0, left = -1; left < 0; step++) {
      const store = await sample();
      left = step;
      const raced = intercept(store, async (_, proceed) => {
        if (left-- === 0) await write(store, { a: 'newer', c: null, f: 'new' });
        return proceed();
      });
      expect((await verifyCorpus(raced)).problems, `at step ${step}`).toEqual([]);
    }
  });
});
