import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { openStore, verifyCorpus, wasGone } from '@pagemill/corpus';
import { afterAll, describe, expect, it } from 'vitest';
import { ingest, openCorpus, remove, undo } from '../apps/cli/src/index.js';
import { cleanUp, pagemill, scratchFolder } from './support/cli.js';
import { DAY, withClock } from './support/clock.js';
import { closeSites, editableSite, linking, redirect } from './support/editable-site.js';
import { ingested } from './support/ingested.js';
import { readSourceUrls } from './support/listing.js';
import { essay, essays } from './support/prose.js';
import { feed, filesIn, storedDocuments, storedPaths } from './support/stored.js';

afterAll(() => Promise.all([cleanUp(), closeSites()]));

const edited = (page: number, note: string) =>
  essay(`Page ${page}`, { more: `<p>A note was added, which says ${note}.</p>` });
const versionsIn = (to: string) => filesIn(to).filter((path) => path.startsWith(join(to, 'history/')));

/** Five pages, and a run that changed two, removed one, moved one and added one. */
async function afterARun(options = {}) {
  const corpus = await ingested(essays(5), undefined, options);
  const { site, list, to, again } = corpus;
  const before = storedDocuments(to);
  site.pages.set('/0', edited(0, 'one')).set('/1', edited(1, 'one')).set('/2', 404).set('/5', essay('Five'));
  site.pages.set('/3', redirect(301, '/three')).set('/three', essay('Page 3'));
  list(['/0', '/1', '/2', '/3', '/4', '/5']);
  return { ...corpus, before, run: (await again()).run };
}

describe.concurrent('undo', () => {
  it('brings back the very bytes, tells the feed, and can itself be undone', async () => {
    const { here, to, before, run } = await afterARun();
    const [after, seq] = [storedDocuments(to), feed(to).length];
    const undone = await undo(run, here);
    expect(undone).toMatchObject({ kind: 'undo', changed: 2, added: 2, removed: 2, ok: true });
    expect(storedDocuments(to)).toEqual(before);
    expect(feed(to, seq).sort()).toEqual([
      'added /2',
      'added /3',
      'changed /0',
      'changed /1',
      'removed /5',
      'removed /three',
    ]);
    expect(await undo(run, here)).toMatchObject({ unchanged: 6, total: 6 });
    await undo(undone.run, here);
    expect(storedDocuments(to)).toEqual(after);
    expect((await verifyCorpus(await openStore(to))).problems).toEqual([]);
  });

  it('leaves alone, and names, what has changed since, until that is undone too', async () => {
    const { site, here, to, before, run, again } = await afterARun();
    site.pages.set('/1', edited(1, 'two'));
    const later = await again();
    const { code, stderr } = await pagemill(['undo', run, '--to', to]);
    expect([code, stderr]).toEqual([0, expect.stringContaining(`${site.url('/1')} was left alone`)]);
    expect(storedDocuments(to).get(site.url('/1')).text).toContain('says two');
    await undo(later.run, here);
    await undo(run, here);
    expect(storedDocuments(to)).toEqual(before);
  });

  it('says what it would do in a dry run', async () => {
    const { site, to, run } = await afterARun();
    const files = filesIn(to);
    const { stdout } = await pagemill(['undo', run, '--to', to, '--dry-run']);
    expect(stdout.trim().split('\n')).toHaveLength(6);
    expect([stdout, filesIn(to)]).toEqual([expect.stringContaining(`added ${site.url('/2')}`), files]);
  });

  it('puts a pruned URL back on record', async () => {
    const { list, here, again } = await ingested(essays(3));
    list(['/0', '/1']);
    await undo((await again({ prune: true })).run, here);
    expect(await again()).toMatchObject({ unchanged: 3 });
  });

  it('cancels a run that was interrupted, and takes back what it had done', async () => {
    const { site, here, to, again } = await ingested(essays(3));
    const before = storedDocuments(to);
    site.pages
      .set('/0', edited(0, 'one'))
      .set('/1', essay('Rewritten'))
      .set('/2', () => {});
    const stop = new AbortController();
    const { run, stopped } = await again({ signal: stop.signal, onChange: () => stop.abort() });
    expect([stopped, (await undo(run, here)).changed, storedDocuments(to)]).toEqual(['interrupted', 1, before]);
    expect(filesIn(to).filter((path) => path.includes('/deferred/'))).toEqual([]);
  });

  it('keeps on record the links that an interrupted crawl had yet to follow', async () => {
    const pages = { '/': linking('Home', '/a', '/slow'), '/a': linking('A', '/deep'), '/slow': () => {} };
    const site = await editableSite(pages);
    const here = { to: join(scratchFolder(), 'corpus'), allowPrivate: true };
    const stop = new AbortController();
    const onChange = ({ url }) => url === site.url('/a') && stop.abort();
    const { run } = await ingest(site.url('/'), { ...here, crawl: true, depth: 2, signal: stop.signal, onChange });
    await undo(run, here);
    expect((await readSourceUrls(await openStore(here.to), site.url('/'))).get(site.url('/deep'))).toBe(2);
  });

  it('loses no page where there is no history', async () => {
    const { here, to, run } = await afterARun({ keepHistoryMs: 0 });
    expect(versionsIn(to)).toEqual([]);
    expect(await undo(run, here)).toMatchObject({ removed: 1, failures: { 'no-history': { count: 5 } }, ok: false });
    expect(storedPaths(to)).toEqual(['/0', '/1', '/4', '/three']);
  });

  it('refuses a run that is not there, or that removed by hand', async () => {
    const { site, here } = await ingested(essays(1));
    await expect(undo('yesterday', here)).rejects.toThrow(/no run yesterday/);
    await expect(undo((await remove({ ...here, urls: [site.url('/0')] })).run, here)).rejects.toThrow(
      /erased their history/,
    );
  });
});

describe('history', () => {
  it("gives a document's versions, and each change's earlier text", async () => {
    const { site, to, again } = await afterARun();
    site.pages.set('/0', edited(0, 'two'));
    await again();
    const corpus = await openCorpus(to);
    const versions = await corpus.versions(site.url('/0'));
    expect(versions.map(({ markdown }) => /says (\w+)/.exec(markdown)?.[1])).toEqual([undefined, 'one']);
    for await (const change of corpus.changes()) {
      expect((await corpus.before(change))?.metadata.url).toBe(change.change === 'added' ? undefined : change.url);
    }
  });

  it.each([
    ['urls', (site) => ['/0', '/2'].map(site.url), 2],
    ['hosts', () => ['127.0.0.1'], 0],
    ['sources', (site) => [site.url('/sitemap.xml')], 0],
  ])('is erased by remove with %s, for documents that had already gone too', async (option, namesOn, left) => {
    const { site, here, to } = await afterARun();
    expect(versionsIn(to)).toHaveLength(4);
    await remove({ ...here, [option]: namesOn(site) });
    expect(versionsIn(to)).toHaveLength(left);
    expect(filesIn(to).filter((path) => /# Page [02]/.test(readFileSync(path, 'utf8')))).toEqual([]);
  });

  it('lasts 30 days, or as long as the corpus was last told', async () => {
    const [usual, long] = [await afterARun(), await afterARun({ keepHistoryMs: 90 * DAY })];
    const countsOn = async (day: number) => {
      for (const { again } of [usual, long]) await withClock(day * DAY, again);
      return [usual, long].map(({ to }) => versionsIn(to).length);
    };
    expect([await countsOn(29), await countsOn(31), await countsOn(91)]).toEqual([
      [4, 4],
      [0, 4],
      [0, 0],
    ]);
  });

  it('outlasts the runs of a clock that is a year fast', async () => {
    const { to, again } = await afterARun();
    for (const day of [365, 366, 0]) await withClock(day * DAY, again);
    expect(versionsIn(to)).toHaveLength(4);
  });

  it('expires in a corpus that is refreshed once a year', async () => {
    const { to, again } = await afterARun();
    for (const day of [365, 730]) await withClock(day * DAY, again);
    expect(versionsIn(to)).toEqual([]);
  });

  it('is erased by remove under the URLs that the text had before', async () => {
    const { site, here, to, again } = await ingested({ '/old': essay('Secret'), '/a-copy': essay('Other') });
    site.pages.set('/old', redirect(301, '/new')).set('/new', essay('Secret'));
    await again();
    site.pages.set('/a-copy', essay('Secret', { more: '<p>In print.</p>' }));
    await again();
    site.pages.set('/a-copy', essay('Secret'));
    await again();
    await remove({ ...here, urls: [site.url('/new')] });
    expect(filesIn(to).filter((path) => readFileSync(path, 'utf8').includes('# Secret'))).toEqual([]);
  });
});

it('undoes what it can of a run in a format 1 corpus, and knows what that had removed', async () => {
  const to = join(scratchFolder(), 'corpus');
  cpSync(join(import.meta.dirname, 'fixtures/corpus-v1'), to, { recursive: true });
  const before = storedDocuments(to);
  expect(await undo('20270102-113352294-b011', { to })).toMatchObject({ failures: { 'no-history': { count: 2 } } });
  const store = await openStore(to);
  expect([storedDocuments(to), (await verifyCorpus(store)).ok]).toEqual([before, true]);
  for await (const { change, url } of (await openCorpus(to)).changes()) {
    if (change !== 'added') expect(await wasGone(store, url)).toBe(change === 'removed');
  }
});
