import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { makePdf } from '../libs/extract/test/make-pdf.js';
import { cleanUp, pagemill, scratchFolder } from './support/cli.js';
import { closeSites, editableSite, linking } from './support/editable-site.js';
import { storedDocuments } from './support/stored.js';

afterAll(() => Promise.all([cleanUp(), closeSites()]));

const OFFICE = 'application/vnd.openxmlformats-officedocument';
const fixture = (name: string) => readFileSync(join(import.meta.dirname, 'fixtures/office', name));
const typed = (type: string, body: Buffer) => (_, response) => response.setHeader('content-type', type).end(body);

it('the built command crawls to documents of every format, and reports the one that it cannot read', async () => {
  const files = {
    '/handbook': typed(`${OFFICE}.wordprocessingml.document`, fixture('handbook.docx')),
    '/stock.xlsx': typed('application/vnd.ms-excel', fixture('stock.xlsx')),
    '/tour.pptx': typed('application/zip', fixture('tour.pptx')),
    '/japanese.pdf': typed('application/pdf', makePdf([[['\\223\\372\\226\\173', 50, 100, 10, 'Japanese']]])),
    '/old.doc': typed('application/msword', Buffer.from('d0cf11e0a1b11ae1', 'hex')),
  };
  const site = await editableSite({ '/': linking('Home', ...Object.keys(files)), ...files });
  const to = join(scratchFolder(), 'corpus');
  const { stdout } = await pagemill([
    'ingest',
    site.origin,
    '--crawl',
    '--to',
    to,
    '--allow-private',
    '--host-rate',
    '0',
    '--json',
  ]);
  expect(JSON.parse(stdout)).toMatchObject({ added: 5, failed: 0, skips: { 'unsupported-content': 1 } });
  const textOf = (path: string) => storedDocuments(to).get(site.url(path))?.text;
  expect(textOf('/handbook')).toContain('# Making a sheet');
  expect(textOf('/stock.xlsx')).toContain('| $1,234.50 |');
  expect(textOf('/tour.pptx')).toContain('## A tour of the mill');
  expect(textOf('/japanese.pdf')).toContain('日本');
});
