import { join } from 'node:path';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { afterAll, expect, it, vi } from 'vitest';
import { ingest, refresh } from '../apps/cli/src/index.js';
import { Scanner } from '../libs/extract/src/scan/scan.js';
import { select } from '../libs/extract/src/select/select.js';
import { cleanUp, scratchFolder } from './support/cli.js';
import { closeSites, editableSite, linking, listFile } from './support/editable-site.js';
import { article } from './support/site.js';

vi.mock('../libs/extract/src/select/select.js', { spy: true });

afterAll(() => Promise.all([cleanUp(), closeSites()]));

let visits = 0;
/** A page that is sent whole each time, with a script that is never the same. */
const whole =
  (html: string, headers = {}) =>
  (_, response) =>
    response.writeHead(200, { 'content-type': 'text/html', ...headers }).end(`${html}<script>go(${visits++})</script>`);

/** A run's summary, with the number of pages that it converted. */
async function counting(run) {
  vi.mocked(select).mockClear();
  return { ...(await run()), converted: vi.mocked(select).mock.calls.length };
}

const newCorpus = () => ({ to: join(scratchFolder(), 'corpus'), allowPrivate: true, hostRate: 0, threads: 0 });

it('converts only the pages whose scanned content, language or options have changed', async () => {
  const unnamed = (title: string) => article(title).replace(' lang="en"', '');
  const paths = ['/same', '/edited', '/language', '/noindex'];
  const site = await editableSite(Object.fromEntries(paths.map((path) => [path, whole(unnamed(path))])));
  const corpus = newCorpus();
  const list = listFile(paths.map(site.url));
  expect(await counting(() => ingest(list, corpus))).toMatchObject({ added: 4, converted: 4 });
  expect(await counting(() => refresh(corpus))).toMatchObject({ unchanged: 4, converted: 0 });

  site.pages.set('/edited', whole(unnamed('/edited').replace('two days', 'three days')));
  site.pages.set('/language', whole(unnamed('/language'), { 'content-language': 'cy' }));
  site.pages.set('/noindex', whole(unnamed('/noindex'), { 'x-robots-tag': 'noindex' }));
  expect(await counting(() => refresh(corpus))).toMatchObject({ unchanged: 1, changed: 2, removed: 1, converted: 2 });
  expect(await counting(() => ingest(list, { ...corpus, excludeSelector: 'h1' }))).toMatchObject({ changed: 3 });
});

it('does not even scan a page whose bytes and headers are the stored ones', async () => {
  const headers = { 'content-type': 'text/html' };
  const site = await editableSite({ '/': (_, response) => response.writeHead(200, headers).end(article('Weirs')) });
  const corpus = newCorpus();
  await ingest(listFile([site.url('/')]), corpus);
  const scans = vi.spyOn(Scanner.prototype, 'end');
  expect(await refresh(corpus)).toMatchObject({ unchanged: 1 });
  expect(scans).not.toHaveBeenCalled();
  headers['x-robots-tag'] = 'noindex';
  expect(await refresh(corpus)).toMatchObject({ removed: 1 });
  expect(scans).toHaveBeenCalledOnce();
});

it('treats compressed pages alike, whether small, large, damaged or over the limit', async () => {
  const sent = (coding: string, body: Buffer) => (_, response) =>
    response.writeHead(200, { 'content-type': 'text/html', 'content-encoding': coding }).end(body);
  const padded = (title: string, mebibytes: number) => `${article(title)}<!--${' '.repeat(mebibytes * 2 ** 20)}-->`;
  const site = await editableSite({
    '/gzip': sent('gzip', gzipSync(article('Weirs'))),
    '/brotli': sent('br', brotliCompressSync(article('Sluices'))),
    '/large': sent('gzip', gzipSync(padded('Leats', 9))),
    '/too-large': sent('gzip', gzipSync(padded('Ponds', 11))),
    '/damaged': sent('gzip', gzipSync(article('Wheels')).fill(255, 10, 40)),
  });
  const corpus = { ...newCorpus(), maxInputBytes: 10 * 2 ** 20 };
  const { added, failures } = await ingest(listFile([...site.pages.keys()].map(site.url)), corpus);
  expect([added, Object.keys(failures).sort()]).toEqual([3, ['bad-response', 'input-limit']]);
  site.pages.delete('/too-large');
  site.pages.delete('/damaged');
  const scans = vi.spyOn(Scanner.prototype, 'end').mockClear();
  expect(await refresh(corpus)).toMatchObject({ unchanged: 3 });
  expect(scans).not.toHaveBeenCalled();
});

it('takes the new validators of a page that it has not converted', async () => {
  const site = await editableSite({ '/': whole(article('Weirs'), { etag: '"1"' }) });
  const corpus = newCorpus();
  await ingest(listFile([site.url('/')]), corpus);
  // The first new ETag shows that the page needs a digest.
  site.pages.set('/', whole(article('Weirs'), { etag: '"2"' }));
  expect(await counting(() => refresh(corpus))).toMatchObject({ unchanged: 1, converted: 1 });
  site.pages.set('/', whole(article('Weirs'), { etag: '"3"' }));
  expect(await counting(() => refresh(corpus))).toMatchObject({ unchanged: 1, converted: 0 });
  await refresh(corpus);
  expect(site.requests.at(-1).headers['if-none-match']).toBe('"3"');
});

it('still gives a pruning crawl the links of such a page', async () => {
  const site = await editableSite({ '/': whole(linking('Home', '/weirs')), '/weirs': whole(article('Weirs')) });
  const corpus = newCorpus();
  await ingest(site.url('/'), { ...corpus, crawl: true });
  expect(await counting(() => refresh({ ...corpus, prune: true }))).toMatchObject({
    unchanged: 2,
    removed: 0,
    converted: 0,
  });
});
