import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { fetchPage, ingest } from '../apps/cli/src/index.js';
import { cleanUp, scratchFolder } from './support/cli.js';
import { closeSites, editableSite, listFile } from './support/editable-site.js';
import { article } from './support/site.js';
import { storedDocuments, storedPaths } from './support/stored.js';

afterAll(() => Promise.all([cleanUp(), closeSites()]));

const local = { allowPrivate: true };
const newCorpus = () => ({ ...local, hostRate: 0, to: join(scratchFolder(), 'corpus') });
const refreshing = (to: string) => `<html><meta http-equiv="refresh" content="0; url=${to}"><p>Redirecting…`;

it('follows a meta refresh and a Refresh header, for one page and in a run', async () => {
  const site = await editableSite({
    '/meta': refreshing('/weirs'),
    '/header': (_, response) => response.writeHead(200, { refresh: '1; url=/wheels' }).end(),
    '/weirs': article('Weirs'),
    '/wheels': article('Wheels'),
    '/a': refreshing('/b'),
    '/b': refreshing('/a'),
  });
  expect(await fetchPage(site.url('/meta'), local)).toMatchObject({ url: site.url('/weirs'), redirected: true });
  expect(await fetchPage(site.url('/header'), local)).toMatchObject({ url: site.url('/wheels'), redirected: true });
  await expect(fetchPage(site.url('/a'), local)).rejects.toMatchObject({ code: 'too-many-redirects' });

  const corpus = newCorpus();
  expect(await ingest(listFile(['/meta', '/header', '/a'].map(site.url)), corpus)).toMatchObject({
    added: 2,
    failed: 1,
  });
  expect(storedPaths(corpus.to)).toEqual(['/weirs', '/wheels']);
});

it('gives one host its own charset and excluding selector', async () => {
  const body = Buffer.from('<h1>\xcf\xf0\xe8\xeb\xe8\xe2</h1><p>High water<i class="ad"> and boots</i>.</p>', 'latin1');
  const pages = { '/': (_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end(body) };
  const [named, other] = await Promise.all([editableSite(pages), editableSite(pages, '127.0.0.2')]);
  const corpus = newCorpus();
  const sites = { '127.0.0.1': { charset: 'windows-1251', excludeSelector: '.ad' } };
  const summary = await ingest(listFile([named.url('/'), other.url('/')]), { ...corpus, sites });
  expect(summary).toMatchObject({ added: 1, failed: 1 });
  expect(storedDocuments(corpus.to).get(named.url('/')).text).toContain('# Прилив\n\nHigh water.');
});
