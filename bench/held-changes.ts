/** Edits the labelled pages as their authors might, and counts the true changes that a refresh holds back. */
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { ingest, refresh } from '../apps/cli/src/index.js';
import notices from '../test/fixtures/notices.json' with { type: 'json' };
import { cleanUp, scratchFolder } from '../test/support/cli.js';
import { listFile } from '../test/support/editable-site.js';
import { serve } from '../test/support/site.js';
import { bytesOf, loadPages } from './pages.js';

const HOSTS = 20;
const PARAGRAPH = /(<p\b[^>]*>)((?:(?!<\/?p\b).){80,4000}?)(<\/p>)/gis;

// As Latin-1, any encoding's bytes survive an edit.
const pages = loadPages().map((page) => bytesOf(page).toString('latin1'));
const donors = pages.flatMap((html) => html.match(/(?<=<p>)[ -%'-;=?-~]{120,900}(?=<\/p>)/g) ?? []);
let seed = Number(process.argv[2] ?? 2);
const pick = (count: number): number => {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed % count;
};
const prose = (): string => donors[pick(donors.length)];

/** Applies `edit` to a run of a page's paragraphs: one, or a share of them. */
function editing(share: number, edit: (text: string) => string): (html: string) => string {
  return (html) => {
    const total = html.match(PARAGRAPH)?.length ?? 0;
    const count = Math.max(1, Math.floor(total * share));
    let index = -pick(Math.max(1, total - count + 1));
    return html.replace(PARAGRAPH, (whole, open, text, close) =>
      index++ >= 0 && index <= count ? open + edit(text) + close : whole,
    );
  };
}

const EDITS: Record<string, (html: string) => string> = {
  'numbers change': (html) =>
    html.replace(/(?<=>[^<>{}]{0,80}[ $])\d+(?=[^<>{}]{0,80}<)/g, (number) => `${Number(number) + 1}`),
  'a sentence is added': editing(0, (text) => `${text} ${prose().split('. ')[0]}.`),
  'a paragraph is rewritten': editing(0, prose),
  'a paragraph is cut': editing(0, () => ''),
  'a third of the paragraphs are cut': editing(1 / 3, () => ''),
  'half are rewritten': editing(1 / 2, prose),
  'all are rewritten': editing(1, prose),
};

let bodies = pages;
const sites = await Promise.all(
  Array.from({ length: HOSTS }, () =>
    serve(({ url = '' }, response) => {
      const html = bodies[Number(url.slice(1))];
      if (html === undefined) return response.writeHead(404).end();
      return response.writeHead(200, { 'content-type': 'text/html' }).end(html, 'latin1');
    }),
  ),
);
const first = join(scratchFolder(), 'corpus');
const list = listFile(pages.map((_, index) => `${sites[index % HOSTS].origin}/${index}`));
const { added, skips } = await ingest(list, { to: first, allowPrivate: true, hostRate: 0 });
console.log(`${added} of ${pages.length} pages stored on ${HOSTS} hosts; ${skips.duplicate ?? 0} duplicates`);

async function refreshWith(edit: (html: string, index: number) => string): Promise<{ changed: number; held: number }> {
  const to = join(scratchFolder(), 'corpus');
  cpSync(first, to, { recursive: true });
  bodies = pages.map(edit);
  const { changed, removed, failures } = await refresh({ to, allowPrivate: true });
  return { changed: changed + removed, held: failures['change-held']?.count ?? 0 };
}

const all = { changed: 0, held: 0 };
const report = (name: string, { changed, held }: typeof all): void =>
  console.log(`${name}: ${held} of ${changed + held} changes held (${((100 * held) / (changed + held)).toFixed(2)}%)`);
for (const [name, edit] of Object.entries(EDITS)) {
  const result = await refreshWith(edit);
  all.changed += result.changed;
  all.held += result.held;
  report(name, result);
}
report('all edits', all);
report('a bad night', await refreshWith((_, index) => notices.suspended.replace(/\{.*\}/, `${index}`)));
await Promise.all([cleanUp(), ...sites.map((site) => site.close())]);
