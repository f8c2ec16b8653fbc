import MarkdownIt from 'markdown-it';
import { describe, expect, it } from 'vitest';
import { collect } from '../src/concurrency.js';
import { exportBedrock, exportLlms, exportRecords, keyFor, memoryStore, type Store } from '../src/index.js';
import { contentsOf, intercept, open, put, urlOf, write } from './support.js';

const records = async (store: Store, options = {}) => collect((await exportRecords(store, options)).records);

async function storeWith(name: string, markdown: string, metadata: object) {
  const store = memoryStore();
  const writer = await open(store);
  put(writer, name, markdown, metadata);
  await writer.commit();
  await writer.close();
  return store;
}

describe('an export from a cursor', () => {
  it("gives removals, each document's latest state once, and the next cursor", async () => {
    const store = memoryStore();
    await write(store, { a: 'one', b: 'one', c: 'one', d: 'one' });
    await write(store, { a: 'two', b: null, c: null });
    await write(store, { a: 'three', c: 'back' });
    expect(await records(store, { since: 4 })).toMatchObject([
      { type: 'removed', url: urlOf('b'), seq: 6 },
      { type: 'document', url: urlOf('a'), markdown: 'three', seq: 8 },
      { type: 'document', url: urlOf('c'), markdown: 'back', seq: 9 },
      { type: 'cursor', cursor: 9 },
    ]);
    const [list, chunk] = await records(store, { since: 8, format: 'chunks' });
    expect(list).toEqual({ type: 'chunks', url: urlOf('c'), seq: 9, ids: [chunk.type === 'chunk' && chunk.id] });
    expect(await records(store, { since: 9 })).toEqual([{ type: 'cursor', cursor: 9 }]);
    await expect(records(store, { since: 10 })).rejects.toThrow(/past the last change \(9\)/);
  });
});

describe('llms.txt', () => {
  const llms = async (store: Store, full: boolean) => (await collect(exportLlms(store, { full }))).join('');

  it('lists the pages by host, or holds their text', async () => {
    const store = memoryStore('/data/notes');
    await write(store, { b: '# Bee\n\nBuzz.', 'http://z.example/': 'Last.', a: 'First.' });
    expect(await llms(store, false)).toBe(
      '# notes\n\n> 3 pages from 2 sites.\n\n## example.com\n\n- [a](https://example.com/a)\n- [b](https://example.com/b)\n\n## z.example\n\n- [http://z.example/](http://z.example/)\n',
    );
    expect(await llms(store, true)).toContain(
      '\n---\n\n# a\n\nSource: <https://example.com/a>\n\nFirst.\n\n---\n\n# Bee\n\nSource: <https://example.com/b>\n\nBuzz.\n',
    );
  });

  it("keeps a page's title and description text", async () => {
    const title = 'x](http://evil) <b>*a*</b> &amp; _c_ `d` \\';
    const store = await storeWith('a_(b', 'text', { title, description: '![i](j)\n\n## Not a section\x1b' });
    const parser = new MarkdownIt({ html: true });
    expect(parser.render(await llms(store, false))).toContain(
      `<li><a href="https://example.com/a_%28b">${parser.utils.escapeHtml(title)}</a>: ![i](j) ## Not a section</li>`,
    );
  });
});

describe('a Bedrock export', () => {
  const filesOf = (...names: string[]) =>
    names.map((name) => keyFor(urlOf(name))).flatMap((key) => [key, `${key}.metadata.json`]);

  it('stays in step, writing only what changed', async () => {
    const [store, target] = [memoryStore(), memoryStore('target')];
    await write(store, { a: 'one', b: 'two', c: 'three' });
    expect(await exportBedrock(store, target)).toEqual({ written: 3, removed: 0, cursor: 3 });
    await write(store, { a: 'four', b: null });
    const failing = intercept(target, (call, proceed) =>
      call.method === 'delete' ? Promise.reject(new Error('down')) : proceed(),
    );
    await expect(exportBedrock(store, failing)).rejects.toThrow('down');
    expect(await exportBedrock({ ...store, location: 'moved' }, target)).toEqual({ written: 1, removed: 1, cursor: 5 });
    const files = await contentsOf(target, 'docs/');
    expect(Object.keys(files)).toEqual(filesOf('a', 'c'));
    expect(files[filesOf('a')[0]]).toBe('# a\n\nfour\n');
    expect(JSON.parse(files[filesOf('a')[1]])).toMatchObject({
      metadataAttributes: { url: urlOf('a'), title: 'a', source: 'list' },
    });
  });

  it('starts over for a corpus begun afresh in the same place', async () => {
    const [old, fresh, target] = [memoryStore(), memoryStore(), memoryStore('target')];
    await write(old, { a: 'one' });
    await write(fresh, { b: 'one', c: 'two' });
    await exportBedrock(old, target);
    await exportBedrock(fresh, target);
    expect(await collect(target.list('docs/'))).toEqual(filesOf('b', 'c'));
    await expect(exportBedrock({ ...old, location: 'other' }, target)).rejects.toThrow(/it is the export of memory/);
  });

  it('refuses a place that holds other files or is in the corpus', async () => {
    const [store, target] = [memoryStore(), memoryStore('target')];
    await write(store, { a: 'one' });
    await target.put('docs/mine.md', 'mine');
    await expect(exportBedrock(store, target)).rejects.toThrow(/holds other files/);
    expect(await contentsOf(target)).toEqual({ 'docs/mine.md': 'mine' });
    await expect(exportBedrock(store, memoryStore('memory/docs/x'))).rejects.toThrow(/inside the corpus/);
  });

  it.each([
    [10, 1000],
    [8000, 10_000],
    [20_000, 1000],
  ])('with a URL of %i characters keeps its metadata within %i bytes', async (length, limit) => {
    const long = '😀"'.repeat(9000);
    const target = memoryStore('target');
    await exportBedrock(
      await storeWith('x'.repeat(length), 'text', { title: long, author: long, description: long }),
      target,
    );
    const sidecar = (await contentsOf(target))[filesOf('x'.repeat(length))[1]];
    expect(Buffer.byteLength(sidecar)).toBeLessThanOrEqual(limit);
    expect(JSON.parse(sidecar).metadataAttributes.title).toMatch(/^(😀"?){20,}$/u);
  });
});
