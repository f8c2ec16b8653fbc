import { afterAll, describe, expect, it } from 'vitest';
import { crawl, openCorpus, remove } from '../apps/cli/src/index.js';
import { cleanUp, pagemill } from './support/cli.js';
import { closeSites, editableSite, linking, redirect } from './support/editable-site.js';
import { ingested } from './support/ingested.js';
import { essay } from './support/prose.js';
import { feed, storedDocuments, storedPaths } from './support/stored.js';

afterAll(() => Promise.all([cleanUp(), closeSites()]));

const PATHS = ['/guide?print=1', '/guide/index.html', '/guide/', '/guide'];
const guide = (more = '') =>
  essay('Guide', { more: `<p>Read <a href="setup.html">the setup</a> and <a href="#end">the end</a> too.</p>${more}` });
const copies = (page: string, paths = PATHS) => Object.fromEntries(paths.map((path) => [path, page]));
const canonical = (page: string, path: string) => page.replace('<head>', `<head><link rel="canonical" href="${path}">`);
const ONE_AT_A_TIME = { hostConcurrency: 1 };

describe.concurrent('pages with the same text', () => {
  it.each([
    ['worst', PATHS],
    ['best', PATHS.toReversed()],
  ])('are one document at the shortest URL, found by each, when the %s comes first', async (_, paths) => {
    const { first, site, to, again } = await ingested(copies(guide()), paths, ONE_AT_A_TIME);
    expect(first).toMatchObject({ added: 1, skips: { duplicate: 3 }, ok: true });
    expect(await again()).toMatchObject({ unchanged: 1, skips: { duplicate: 3 } });
    expect(feed(to)).toEqual(['added /guide']);
    const corpus = await openCorpus(to);
    for (const path of PATHS) expect((await corpus.read(site.url(path))).url).toBe(site.url('/guide'));
    const { stdout } = await pagemill(['status', '--url', site.url('/guide/'), '--to', to, '--json']);
    expect(JSON.parse(stdout).document.url).toBe(site.url('/guide'));
  });

  it('are at the canonical URL if that is among them', async () => {
    const { to, again } = await ingested(copies(canonical(guide(), '/guide/index.html')));
    await again();
    expect(feed(to)).toEqual(['added /guide/index.html']);
  });

  it('end at the shortest URL though nothing foretold it', async () => {
    const { first, site, to } = await ingested(copies(guide(), ['/manual/one', '/b']), undefined, ONE_AT_A_TIME);
    expect([first.added, first.skipped, storedPaths(to)]).toEqual([1, 1, ['/b']]);
    expect((await (await openCorpus(to)).read(site.url('/manual/one'))).url).toBe(site.url('/b'));
  });

  it('are not those that only share a canonical link, or all but an image', async () => {
    const figure = (name: string) =>
      essay('Plate', { more: `<p><img src="/plates/${name}.png" alt="A plate" width="800"></p>` });
    const pages = { '/a': essay('A'), '/b': canonical(essay('B'), '/a'), '/c': figure('c'), '/d': figure('d') };
    expect((await ingested(pages)).first).toMatchObject({ added: 4 });
  });

  it.each([
    ['a little', guide('<p>A note for those who print.</p>')],
    ['wholly', essay('Guide', { seed: 'new' })],
  ])('change as one when all change %s', async (_, page) => {
    const { site, news, again } = await ingested(copies(guide()));
    for (const path of PATHS) site.pages.set(path, page);
    expect(await again()).toMatchObject({ changed: 1, skips: { duplicate: 3 }, ok: true });
    expect(news()).toEqual(['changed /guide']);
  });

  it('part when a copy diverges, and join when it is back', async () => {
    const { site, to, news, again } = await ingested(copies(guide()));
    const read = async () => (await (await openCorpus(to)).read(site.url('/guide/'))).url;
    site.pages.set('/guide/', guide('<p>Only here.</p>'));
    expect(await again()).toMatchObject({ added: 1, unchanged: 1, skipped: 2 });
    expect(await read()).toBe(site.url('/guide/'));
    site.pages.set('/guide/', guide());
    expect(await again()).toMatchObject({ removed: 1, ok: true });
    expect([await read(), news()]).toEqual([site.url('/guide'), ['added /guide/', 'removed /guide/']]);
  });

  it.each([
    ['diverges', essay('Other'), ['/guide', '/guide/']],
    ['is gone', 404, ['/guide/']],
    ['moves', redirect(301, '/g'), ['/g']],
    ['redirects to a copy', redirect(301, '/guide/index.html'), ['/guide/']],
    ['fails', 403, ['/guide']],
  ])('keep their text, in the same run, when the first %s', async (_, answer, expected) => {
    const { site, to, again } = await ingested({ ...copies(guide()), '/g': guide() }, PATHS, ONE_AT_A_TIME);
    site.pages.set('/guide', answer);
    await again();
    const seq = feed(to).length;
    expect(storedPaths(to)).toEqual(expected);
    expect((await (await openCorpus(to)).read(site.url('/guide?print=1'))).metadata.title).toBe('Guide');
    await again();
    expect(feed(to, seq)).toEqual([]);
  });

  it('keep their text when the first is pruned, and lose it when all are', async () => {
    const { list, to, again } = await ingested({ ...copies(guide()), '/a': essay('A') });
    list(['/guide/', '/a']);
    for (const _ of [1, 2]) expect(await again({ prune: true })).toMatchObject({ ok: true });
    expect(storedPaths(to)).toEqual(['/a', '/guide/']);
    list(['/a']);
    await again({ prune: true });
    expect(storedPaths(to)).toEqual(['/a']);
  });

  it('do not bring back a page that was removed by hand', async () => {
    const { site, here, to, again } = await ingested(copies(guide()));
    await remove({ ...here, urls: [site.url('/guide')] });
    await again();
    expect([storedPaths(to), await (await openCorpus(to)).read(site.url('/guide/'))]).toEqual([[], undefined]);
  });

  it('are not pages that have only passed their texts along', async () => {
    const { site, to, again } = await ingested({ '/1': essay('A'), '/2': essay('B'), '/3': essay('C') });
    site.pages.set('/1', essay('New')).set('/2', essay('A')).set('/3', essay('B'));
    expect(await again()).toMatchObject({ changed: 3 });
    expect([...storedDocuments(to).values()].map(({ frontmatter }) => frontmatter.title).sort()).toEqual([
      'A',
      'B',
      'New',
    ]);
  });

  it('stay apart with keepDuplicates, and are merged once it is off', async () => {
    const { first, to, again } = await ingested(copies(guide()), undefined, { keepDuplicates: true });
    expect([first.added, (await again()).unchanged]).toEqual([4, 4]);
    expect(await again({ keepDuplicates: false })).toMatchObject({ ok: true });
    expect(storedPaths(to)).toEqual(['/guide']);
  });

  it('are one page of a crawl', async () => {
    const paths = ['/manual/start', ...PATHS];
    const site = await editableSite({ '/': linking('Home', ...paths), ...copies(guide(), paths) });
    const { pages, skipped } = await crawl(site.origin, { allowPrivate: true, concurrency: 1 });
    expect(pages.map(({ pathname }) => pathname)).toEqual(['/', '/guide']);
    expect(skipped.filter(({ error }) => error.code === 'duplicate')).toHaveLength(4);
    expect((await crawl(site.origin, { allowPrivate: true, keepDuplicates: true })).pages).toHaveLength(6);
  });
});
