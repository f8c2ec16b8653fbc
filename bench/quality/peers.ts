import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { extractSync } from '@firecrawl/html-extractor';
import { Readability } from '@mozilla/readability';
import { Defuddle } from 'defuddle/node';
import { decodeBuffer } from 'encoding-sniffer';
import { parseHTML } from 'linkedom';
import Turndown from 'turndown';
import type { ManualPage } from '../manuals.js';
import { bytesOf, type LabelledPage } from '../pages.js';
import type { Output } from './own.js';
import { textOfMarkdown } from './scores.js';

export interface Peer {
  name: string;
  packageName: string;
  read(html: string, url: string): Promise<Output>;
}

/** The peers give dates as they found them. They are not marked down for the format. */
function isoDate(date: string | null | undefined): string | undefined {
  if (!date || /^\d{4}-\d\d-\d\d/.test(date)) return date ?? undefined;
  const time = Date.parse(`${date} UTC`) || Date.parse(date);
  return Number.isNaN(time) ? undefined : new Date(time).toISOString();
}

export const peers: Peer[] = [
  {
    name: 'Defuddle',
    packageName: 'defuddle',
    async read(html, url) {
      // `useAsync` would let it call sites' APIs.
      const { content, title, author, published } = await Defuddle(html, url, { markdown: true, useAsync: false });
      return { text: textOfMarkdown(content), title, author, date: isoDate(published) };
    },
  },
  {
    name: 'Readability',
    packageName: '@mozilla/readability',
    async read(html) {
      const article = new Readability(parseHTML(html).document).parse();
      const text = textOfMarkdown(new Turndown({ codeBlockStyle: 'fenced' }).turndown(article?.content ?? ''));
      return { text, title: article?.title, author: article?.byline, date: isoDate(article?.publishedTime) };
    },
  },
  {
    name: 'Firecrawl',
    packageName: '@firecrawl/html-extractor',
    async read(html, url) {
      const { markdown, metadata } = extractSync(html, { url });
      return {
        text: textOfMarkdown(markdown),
        title: metadata?.title,
        author: metadata?.author,
        date: isoDate(metadata?.publishedDate),
      };
    },
  },
];

/** A peer's output for each page. It takes minutes, so it is kept for as long as the peer's version stands. */
export async function outputsOf(peer: Peer, pages: (LabelledPage | ManualPage)[]): Promise<Output[]> {
  const manifest = join(import.meta.dirname, '../../node_modules', peer.packageName, 'package.json');
  const { version } = JSON.parse(readFileSync(manifest, 'utf8'));
  const folder = join(import.meta.dirname, '../.cache');
  const path = join(folder, `${peer.name}-${version}-${pages.length}.json`);
  if (existsSync(path)) return JSON.parse(readFileSync(path, 'utf8'));
  console.error(`Running ${peer.name} ${version}`);
  const outputs: Output[] = [];
  for (const page of pages) {
    const html =
      'html' in page ? page.html : decodeBuffer(bytesOf(page), { defaultEncoding: 'utf-8', maxBytes: 65_536 });
    const output = await peer.read(html, page.url).catch((): Output => ({ text: '' }));
    // A copy, because slices of a string keep the whole page in memory.
    outputs.push(structuredClone(output));
    await setImmediate();
  }
  mkdirSync(folder, { recursive: true });
  writeFileSync(path, JSON.stringify(outputs));
  return outputs;
}
