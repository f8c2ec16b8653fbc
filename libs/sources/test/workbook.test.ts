import { readFileSync } from 'node:fs';
import JSZip from 'jszip';
import { expect, it } from 'vitest';
import { read, readFiles } from './read.js';

const fixture = (name: string) => readFileSync(new URL(`../../../test/fixtures/office/${name}`, import.meta.url));
const workbook = fixture('stock.xlsx');
const urls = ['sizes', 'pulp', 'felts'].map((name) => `https://example.com/${name}`);

it('a workbook gives the URLs and links of its visible sheets', async () => {
  expect(await read(workbook, undefined, 500)).toEqual({ urls, problems: [] });
  expect(await read(workbook, 'URL')).toEqual({ urls, problems: [] });
  expect(await readFiles({ 'https://a.test/export': workbook })).toMatchObject({ urls, problems: [] });
});

it('a row that a filter hides stays on the list', async () => {
  const zip = await JSZip.loadAsync(workbook);
  const sheet = await zip.file('xl/worksheets/sheet3.xml').async('string');
  const filtered = sheet.replace(/(<row r="2"[^>]*hidden=)"false"/, '$1"true"');
  expect(filtered).not.toBe(sheet);
  const file = await zip.file('xl/worksheets/sheet3.xml', filtered).generateAsync({ type: 'nodebuffer' });
  expect((await read(file)).urls).toEqual(urls);
});

it('another office file is a page at a URL, and no list on disk', async () => {
  const url = 'https://a.test/price-list.docx';
  expect((await readFiles({ [url]: fixture('handbook.docx') })).urls).toEqual([url]);
  await expect(read(fixture('handbook.docx'))).rejects.toThrow('no XLSX workbook');
});

it('a workbook that is cut off or locked is an error that says so', async () => {
  await expect(read(workbook.subarray(0, -100))).rejects.toThrow('list is damaged');
  await expect(read(Buffer.from('d0cf11e0a1b11ae1', 'hex'))).rejects.toThrow('password-locked');
});
