import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { readPage } from '@pagemill/extract';
import { bytesOf, loadPages } from '../pages.js';
import { folderOf, SPLITS, type Split, twinsFolder } from './twins.js';

/** Of each split: this many pages with tables, and as many without. */
const PAGES = 30;

/** No PDF has bookmarks, which would give its headings away. */
const pdfFilter = (tagged: boolean): string =>
  `pdf:writer_pdf_Export:${JSON.stringify({
    UseTaggedPDF: { type: 'boolean', value: String(tagged) },
    ExportBookmarks: { type: 'boolean', value: 'false' },
  })}`;
const FILTERS = { untagged: pdfFilter(false), tagged: pdfFilter(true), docx: 'docx:MS Word 2007 XML' };

const digestOf = (text: string): string => createHash('sha256').update(text).digest('hex');

/** Half of the tables have rules, and a third of the pages without tables have two columns. */
function layOut(content: string, index: number): string {
  const table = index % 2 === 0 ? '<table border="1" cellspacing="0" cellpadding="4">' : '<table cellpadding="4">';
  const body = content.replaceAll('<table>', table);
  const inColumns = index % 3 === 0 && !content.includes('<table>');
  const flow = inColumns ? `<div id="text" style="column-count: 2; column-gap: 0.8cm">${body}</div>` : body;
  return `<!doctype html><html><head><meta charset="utf-8"></head><body>${flow}</body></html>`;
}

/** Has LibreOffice print the content of labelled pages, one page a host, split by a hash of the host. */
export async function preparePrintedPages(split: Split): Promise<void> {
  const byHost = new Map(loadPages(['wcxb']).map((page) => [digestOf(new URL(page.url).host), page]));
  const counts = { tables: 0, prose: 0 };
  const files: string[] = [];
  for (const [digest, page] of [...byHost].sort(([a], [b]) => a.localeCompare(b))) {
    if (SPLITS[Number.parseInt(digest.slice(-1), 16) % 2] !== split) continue;
    const reading = await readPage(bytesOf(page), { url: page.url });
    if (reading.kind !== 'content') continue;
    // LibreOffice would fetch the images.
    const content = reading.extraction.html().replace(/<img [^>]*>/g, '');
    const group = content.includes('<table>') ? 'tables' : 'prose';
    const headings = content.match(/<h\d/g)?.length ?? 0;
    if (headings < 3 || content.length > 40_000 || counts[group] === PAGES) continue;
    const file = join(folderOf(split, 'html'), `${digest.slice(0, 8)}.html`);
    writeFileSync(file, layOut(content, counts[group]++));
    files.push(file);
  }
  const profile = `-env:UserInstallation=${pathToFileURL(join(twinsFolder, 'libreoffice'))}`;
  for (const kind of ['untagged', 'tagged', 'docx'] as const) {
    const convert = ['--infilter=HTML (StarWriter)', '--convert-to', FILTERS[kind], '--outdir', folderOf(split, kind)];
    execFileSync('soffice', [profile, '--headless', ...convert, ...files]);
  }
}
