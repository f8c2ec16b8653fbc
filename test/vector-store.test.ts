import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { vector } from '@electric-sql/pglite-pgvector';
import { afterAll, expect, it, onTestFinished, vi } from 'vitest';
import { ingest } from '../apps/cli/src/index.js';
import { search, syncTenant } from '../examples/vector-store/sync.mjs';
import { cleanUp, scratchFolder } from './support/cli.js';
import { closeSites, editableSite } from './support/editable-site.js';
import { article } from './support/site.js';

vi.mock('pagemill', () => import('../apps/cli/src/index.js'));
afterAll(() => Promise.all([cleanUp(), closeSites()]));

const GRAINS = ['barley', 'oats', 'rye', 'spelt'];
/** Stands in for a model: a dimension for each grain. */
const vectorOf = (text: string) => [...GRAINS.map((grain) => text.split(grain).length - 1), 0.1];
const section = (grain: string) =>
  `<h2 id="${grain}">On ${grain}</h2><p>${`We grind ${grain} on the old stones. `.repeat(12)}</p>`;
const page = (title: string, ...grains: string[]) =>
  article(title, `<p>${'These are the notes of a country mill. '.repeat(12)}</p>${grains.map(section).join('')}`);

it('the docs show the recipe as it is', () => {
  const read = (path: string) => readFileSync(join(import.meta.dirname, '..', path), 'utf8');
  expect(read('docs/indexing.md')).toContain(read('examples/vector-store/sync.mjs'));
});

it('the recipe keeps pgvector in step for each tenant, and embeds only new text', async () => {
  const db = await PGlite.create({ extensions: { vector } });
  onTestFinished(() => db.close());
  const site = await editableSite({ '/1': page('Mill', 'barley', 'oats'), '/2': page('Farm', 'rye') });
  const folder = scratchFolder();
  const [to, list] = [join(folder, 'corpus'), join(folder, 'list.csv')];
  /** Resolves to the first line of each text that was embedded. */
  async function update(...rows: string[]) {
    writeFileSync(list, ['url,tenant', ...rows.map(site.url)].join('\n'));
    await ingest(list, { to, meta: ['tenant'], prune: true, allowPrivate: true, hostRate: 0, threads: 0 });
    const embedded: string[] = [];
    const embed = (text: string) => embedded.push(text.split('\n')[0]) && vectorOf(text);
    for (const tenant of ['acme', 'globex']) await syncTenant(db, to, tenant, embed);
    return embedded;
  }
  const find = (tenant: string, grain: string) => search(db, tenant, vectorOf(grain));

  expect(await update('/1,acme', '/2,globex')).toEqual(['# Mill', '## On barley', '## On oats', '# Farm', '## On rye']);
  expect((await find('acme', 'oats'))[0]).toMatchObject({ url: site.url('/1'), anchor: 'oats' });
  expect((await find('globex', 'oats')).map(({ url }) => url)).toEqual([site.url('/2'), site.url('/2')]);

  site.pages.set('/1', page('Watermill', 'spelt', 'oats'));
  expect(await update('/1,acme', '/2,globex')).toEqual(['# Watermill', '## On spelt']);
  const renamed = await find('acme', 'oats');
  expect(renamed).toHaveLength(3);
  expect(renamed[0]).toMatchObject({ title: 'Watermill', headings: ['Watermill', 'On oats'] });

  expect(await update('/2,acme')).toEqual(['# Farm', '## On rye']);
  expect(await find('globex', 'rye')).toEqual([]);
  expect(await find('acme', 'rye')).toMatchObject([{ anchor: 'rye', meta: { tenant: ['acme'] } }, { title: 'Farm' }]);
});
