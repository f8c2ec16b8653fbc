import { expect, it } from 'vitest';
import { collect } from '../src/concurrency.js';
import { memoryStore, readChanges, repairCorpus, verifyCorpus } from '../src/index.js';
import { contentsOf, intercept, list, open, urlOf, write } from './support.js';

it('takes every document back, wherever an earlier repair was cut off', async () => {
  const store = memoryStore();
  await write(store, { a: 'one', b: 'two' });
  await write(store, { c: 'three' });
  for await (const key of store.list('manifest/')) await store.delete(key);
  await store.delete('changes/000000000001.jsonl');
  const documents = await contentsOf(store, 'docs/');

  const cuts = [];
  await repairCorpus(
    intercept(store, async ({ method }, proceed) => {
      if (method !== 'get' && method !== 'list') cuts.push(await contentsOf(store));
      return proceed();
    }),
  );
  expect(cuts.length).toBeGreaterThan(5);
  for (const [index, files] of cuts.entries()) {
    const cut = memoryStore();
    for (const [key, content] of Object.entries(files)) if (!key.startsWith('claims/')) await cut.put(key, content);
    await repairCorpus(cut);
    expect(await contentsOf(cut, 'docs/'), `before write ${index}`).toEqual(documents);
    expect(await verifyCorpus(cut)).toMatchObject({ problems: [], documents: 3 });
    expect(await cut.get('adopting.json')).toBeUndefined();
  }
});

it('logs again the removals that were lost before a snapshot had them', async () => {
  const store = memoryStore();
  await write(store, Object.fromEntries(Array.from({ length: 500 }, (_, index) => [`p${index}`, 'text'])));
  const writer = await open(store);
  await list(writer, 'list', [[urlOf('p1'), 0]]);
  for (const name of ['p0', 'p1']) writer.remove(urlOf(name), 'run-2');
  await writer.commit();
  await writer.close();
  expect(JSON.parse(String(await store.get('manifest/head.json'))).seq).toBe(500);
  await store.delete('changes/000000000501.jsonl');

  expect((await repairCorpus(store)).refetch).toEqual([{ url: urlOf('p1'), source: 'list' }]);
  expect(await verifyCorpus(store)).toMatchObject({ problems: [], documents: 498 });
  const changes = (await collect(readChanges(store, { since: 500 }))).flat();
  expect(changes.map(({ change, url }) => `${change} ${url}`)).toEqual(
    ['p0', 'p1'].map((name) => `removed ${urlOf(name)}`),
  );
});
