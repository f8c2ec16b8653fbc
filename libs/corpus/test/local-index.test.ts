import { appendFileSync, cpSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { INDEX_DAMAGE, indexFilesIn } from '../../../test/support/index-damage.js';
import { readSourceUrls } from '../../../test/support/listing.js';
import { collect } from '../src/concurrency.js';
import { listRuns, memoryStore, openStore, readSize, readUrlStatus, type Store, saveRunOrder } from '../src/index.js';
import { AT, entriesOf, intercept, list, open, put, summaryOf, tempFolder, urlOf, write } from './support.js';

const names = (count: number, prefix = 'p') => Array.from({ length: count }, (_, number) => `${prefix}${number}`);
const pages = (count: number, text = 'text') =>
  Object.fromEntries(names(count).map((name) => [name, `${text} ${name}`]));

/** A corpus in memory, where writes are quick, with its index in a real folder. Each "machine" has its own. */
function onMachine(corpus: Store, folder = tempFolder()) {
  const calls: string[] = [];
  const watched = intercept(corpus, (call, proceed) => {
    calls.push(`${call.method} ${call.key}`);
    return proceed();
  });
  const store = { ...watched, indexFolder: () => folder };
  /** The calls that some work makes on keys that match. */
  const count = async (pattern: RegExp, work: () => Promise<unknown>) => {
    calls.length = 0;
    await work();
    return calls.filter((call) => pattern.test(call)).length;
  };
  return { store, folder, count };
}

const READS_SNAPSHOT = /^get manifest\/\d/;

/** What a writer finds. A store with no index folder builds it from the corpus alone. */
async function viewOf(store: Store) {
  const writer = await open(store);
  const { manifest } = writer;
  const entries = entriesOf(writer);
  const urls = [...names(6), 'short'].map(urlOf);
  const found = urls.map((url) => [manifest.get(url), manifest.reachedVia(url).sort((a, b) => a.seq - b.seq)]);
  const listed = [...(await writer.listings.open('list'))];
  const view = { entries, found, listed, seq: writer.seq, sizes: [manifest.size, manifest.countOnHost('example.com')] };
  await writer.close();
  return view;
}

async function copyOf(corpus: Store) {
  const copy = memoryStore();
  for await (const key of corpus.list('')) await copy.put(key, (await corpus.get(key)) ?? '');
  return copy;
}

describe('the local index', () => {
  it('spares a run the manifest, and a small change the snapshot', async () => {
    const { store, count } = onMachine(memoryStore());
    await write(store, pages(1500));
    expect(await count(/^(get|put) manifest\/\d/, () => write(store, { one: 'more' }))).toBe(0);
    expect(await readSize(store)).toEqual({ documents: 1501, seq: 1501 });
    expect(await count(/^put manifest\/\d/, () => write(store, pages(800, 'new')))).toBe(1);
  });

  it("catches up with another machine's run, and is rebuilt after its snapshot, with progress", async () => {
    const corpus = memoryStore();
    const [here, there] = [onMachine(corpus), onMachine(corpus)];
    await write(here.store, pages(1500));
    await write(there.store, { p0: null, p1: 'edited' });
    expect(await here.count(READS_SNAPSHOT, async () => (await open(here.store)).close())).toBe(0);
    expect(await viewOf(here.store)).toEqual(await viewOf(corpus));
    await write(there.store, pages(1500, 'new'));
    const told: string[] = [];
    await (await open(here.store, { onIndexing: (line) => told.push(line) })).close();
    expect(told[0]).toBe('rebuilding the index: 0 of 1,500 documents');
    expect(await viewOf(here.store)).toEqual(await viewOf(corpus));
  });

  it('is not taken for that of a restored copy that has come as far another way', async () => {
    const corpus = memoryStore();
    const { store, folder } = onMachine(corpus);
    await write(store, pages(1500));
    const backup = await copyOf(corpus);
    await write(store, { p1: 'one way' });
    await write(backup, { p2: 'another' });
    expect(await viewOf(onMachine(backup, folder).store)).toEqual(await viewOf(backup));
  });

  it.each(Object.entries(INDEX_DAMAGE))('is rebuilt when it is %s', async (_, damage) => {
    const corpus = memoryStore();
    const { store, folder } = onMachine(corpus);
    await write(store, pages(300));
    indexFilesIn(folder).forEach(damage);
    expect((await readUrlStatus(store, urlOf('p1'))).document?.seq).toBe(2);
    expect(await viewOf(store)).toEqual(await viewOf(corpus));
    expect(indexFilesIn(folder)).toHaveLength(1);
  });

  it('stops its writer when something else writes to it', async () => {
    const corpus = memoryStore();
    const { store, folder } = onMachine(corpus);
    await write(store, pages(3));
    const writer = await open(store);
    put(writer, 'late', 'text');
    const [file] = indexFilesIn(folder);
    appendFileSync(file, 'x');
    await expect(writer.commit()).rejects.toThrow(/was altered while in use/);
    await writer.close();
    expect((await viewOf(store)).sizes).toEqual([3, 3]);
  });

  it('never keeps what was staged and not committed, however much that was', async () => {
    const corpus = memoryStore();
    const { store } = onMachine(corpus);
    await write(store, pages(3));
    const writer = await open(store);
    for (const name of names(3000, 'x'.repeat(3000))) put(writer, name, 'dropped');
    await writer.close();
    expect((await viewOf(store)).sizes).toEqual([3, 3]);
  });

  it('always shows what the corpus alone gives, whichever machines write and whatever is restored', async () => {
    const name = fc.constantFrom(...names(6));
    const edit = fc.tuple(fc.constantFrom('put', 'remove', 'redirect', 'list', 'unlist'), name);
    const step = fc.tuple(
      fc.nat(1),
      fc.array(edit, { maxLength: 4 }),
      fc.constantFrom('', '', 'snapshot', 'backup', 'restore', 'abandon'),
    );
    const base = memoryStore();
    await write(base, Object.fromEntries(names(700, 'rest').map((each) => [each, each])));
    const check = async (steps) => {
      let [corpus, backup] = [await copyOf(base), base];
      const folders = [tempFolder(), tempFolder()];
      for (const [machine, edits, then] of steps) {
        const writer = await open(onMachine(corpus, folders[machine]).store);
        const listing = await writer.listings.open('list');
        for (const [action, each] of edits) {
          if (action === 'put') put(writer, each, `${writer.seq}`);
          else if (action === 'remove') writer.remove(urlOf(each), 'run');
          else if (action === 'redirect') writer.touch(urlOf(each), { checked: AT, via: [urlOf('short')] });
          else if (action === 'list') listing.set(urlOf(each), writer.seq);
          else listing.delete(urlOf(each));
        }
        if (then !== 'abandon') await writer.commit();
        if (then === 'snapshot') await writer.snapshot();
        await writer.close();
        if (then === 'backup') backup = await copyOf(corpus);
        if (then === 'restore') corpus = await copyOf(backup);
      }
      const truth = await viewOf(await copyOf(corpus));
      for (const folder of folders) {
        const { store } = onMachine(corpus, folder);
        expect((await readUrlStatus(store, urlOf('p0'))).document).toEqual(truth.entries[urlOf('p0')]);
        expect(await viewOf(store)).toEqual(truth);
      }
    };
    await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 5, maxLength: 8 }), check), { seed: 14, numRuns: 12 });
  });

  it("rewrites only the part of a source's URLs that has changed", async () => {
    const { store, count } = onMachine(memoryStore());
    const first = await open(store);
    await list(
      first,
      'list',
      names(7000).map((name) => [urlOf(name), 0]),
    );
    await first.commit();
    await first.close();
    const change = async () => {
      const writer = await open(store);
      const listing = await writer.listings.open('list');
      listing.delete(urlOf('p2500'));
      listing.set(urlOf('new'), 1);
      await writer.commit();
      await writer.close();
    };
    expect(await count(/^(get|put) .*part-/, change)).toBe(2);
    const urls = await readSourceUrls(store, 'list');
    expect([urls.size, urls.has(urlOf('p2500')), urls.get(urlOf('new'))]).toEqual([7000, false, 1]);
    expect(await collect(store.list('sources/'))).toHaveLength(5);
  });
});

describe("a URL's status", () => {
  async function logged(store: Store) {
    const writer = await open(store);
    for (const run of ['r1', 'r2']) {
      await saveRunOrder(writer, run);
      for (const name of names(5)) {
        if (run === 'r1') put(writer, name, name);
        if (run === 'r1') writer.touch(urlOf(name), { checked: AT, checkedIn: writer.batch });
        const outcome = run === 'r1' ? 'added' : 'failed';
        if (run === 'r1' || name === 'p1') writer.log(run, { type: 'outcome', url: urlOf(name), outcome, at: AT });
        writer.saveRunSummary(summaryOf(run));
        await writer.commit();
      }
    }
    writer.remove(urlOf('p2'), 'r2');
    await writer.commit();
    return writer;
  }
  const outcomesIn = (store: Store) =>
    Promise.all(
      [...names(3), 'none'].map(async (name) => (await readUrlStatus(store, urlOf(name))).lastOutcome?.outcome),
    );
  const EXPECTED = ['added', 'failed', 'added', undefined];

  it('is the same with the index, beside its writer and without it, and reads only the batches that it needs', async () => {
    const corpus = memoryStore();
    const { store, count } = onMachine(corpus);
    const writer = await logged(store);
    expect(await outcomesIn(store)).toEqual(EXPECTED);
    await writer.close();
    expect([await outcomesIn(store), await outcomesIn(corpus)]).toEqual([EXPECTED, EXPECTED]);
    expect(await count(/^get (manifest\/\d|runs.*log)/, () => outcomesIn(store))).toBe(3);
  });

  it('writes nothing in a folder, and is right in a copy of it', async () => {
    const [folder, copy] = [tempFolder(), tempFolder()];
    await (await logged(await openStore(folder))).close();
    const files = () =>
      readdirSync(folder, { recursive: true, encoding: 'utf8' })
        .map((name) => join(folder, name))
        .map((path) => [path, statSync(path).mtimeMs, statSync(path).isFile() && readFileSync(path, 'latin1')]);
    const before = files();
    expect(await outcomesIn(await openStore(folder))).toEqual(EXPECTED);
    expect(files()).toEqual(before);
    cpSync(folder, copy, { recursive: true });
    expect(await outcomesIn(await openStore(copy))).toEqual(EXPECTED);
  });
});

describe('old runs', () => {
  it('go when they are past the history and not among the last hundred, unless they are unfinished', async () => {
    const store = await openStore(tempFolder());
    const writer = await open(store);
    const runs = names(105, 'r').sort();
    const ago = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString();
    const special = [{ state: 'running' }, {}, { ended: ago(-400) }, {}, { ended: ago(29) }];
    for (const [at, run] of runs.entries()) writer.saveRunSummary(summaryOf(run, { ended: ago(31), ...special[at] }));
    await writer.commit();
    await writer.history.maintain();
    await writer.commit();
    await writer.close();
    expect(await listRuns(store)).toEqual([runs[0], runs[2], ...runs.slice(4)]);
  });
});
