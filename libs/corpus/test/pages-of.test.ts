import { expect, it } from 'vitest';
import { memoryStore, pageOfDocuments } from '../src/index.js';
import { writePart } from '../src/parts.js';
import { AT, intercept, open, put, urlOf, write } from './support.js';

const pages = (count: number) => Object.fromEntries(Array.from({ length: count }, (_, index) => [`p${index}`, 'text']));

it('lists when a document last answered, though no snapshot has that yet', async () => {
  const store = memoryStore();
  await write(store, pages(500));
  const head = await store.get('manifest/head.json');
  const writer = await open(store);
  for (const checked of ['2026-02-01T00:00:00.000Z', '2026-03-01T00:00:00.000Z']) {
    writer.touch(urlOf('p1'), { checked });
    await writer.commit();
  }
  await writer.close();
  expect(await store.get('manifest/head.json')).toEqual(head);
  const { items } = await pageOfDocuments(store, { limit: 2 });
  expect(items.map(({ checked }) => checked)).toEqual([AT, '2026-03-01T00:00:00.000Z']);
});

it("finds a cursor's place without reading the parts before it", async () => {
  const store = memoryStore();
  await write(store, pages(64));
  const head = JSON.parse(String(await store.get('manifest/head.json')));
  const lines = String(await store.get(head.parts[0])).split('\n', 64);
  const parts = await Promise.all(lines.map((line, index) => writePart(store, 'manifest/small', index, [line])));
  await store.put('manifest/head.json', JSON.stringify({ ...head, parts }));
  const writer = await open(store);
  put(writer, 'p62', 'newer');
  await writer.commit();

  const read = new Set();
  const watched = intercept(store, ({ key }, proceed) => {
    if (parts.includes(key)) read.add(key);
    return proceed();
  });
  const after = async (cursor: string) =>
    (await pageOfDocuments(watched, { cursor, limit: 9 })).items.map(({ seq }) => seq);
  expect([await after('60'), await after('64'), await after('65')]).toEqual([[61, 62, 64, 65], [65], []]);
  // Six to halve 64 parts down to one, and the four that hold the page.
  expect(read.size).toBeLessThanOrEqual(10);
  await writer.close();
});
