import { join } from 'node:path';
import { scratchFolder } from '../../test/support/cli.js';
import { listFile } from '../../test/support/editable-site.js';
import { servePreactSite } from '../../test/support/preact-site.js';
import { findChromium } from '../../test/support/programs.js';
import { measure, runPagemill, type Usage } from '../rig/measured.js';
import { type Row, times } from './row.js';

const PAGES = Number(process.env.PAGES ?? 200);
const TABS = process.env.TABS ?? '8';

function pagesPerSecond(name: string, { stdout, wallMs }: Usage): number {
  const { added } = JSON.parse(stdout);
  if (added !== PAGES) throw new Error(`${name} did only ${added} of ${PAGES} pages`);
  return (PAGES * 1000) / wallMs;
}

/** Whole processes, the browser's start included, on a Preact site whose every answer takes 50 ms. */
export async function measureRender(): Promise<Row[]> {
  const browser = findChromium();
  if (!browser) throw new Error('This benchmark needs Chromium or Chrome, on PATH or in $CHROMIUM');
  const site = await servePreactSite({ notes: PAGES, paragraphs: 60, latencyMs: 50 });
  const list = listFile(site.urls.slice(-PAGES));
  try {
    const rendering = ['--render', 'always', '--browser', browser, '--tabs', TABS];
    const limits = ['--allow-private', '--host-rate', '0', '--host-concurrency', TABS];
    const to = ['--to', join(scratchFolder(), 'corpus'), '--json'];
    const ours = pagesPerSecond('pagemill', await runPagemill(['ingest', list, ...to, ...rendering, ...limits]));
    const peer = [join(import.meta.dirname, 'crawlee-browser.mjs'), list, scratchFolder(), browser, TABS];
    const crawlee = pagesPerSecond('Crawlee', await measure(peer).finished);
    return [
      {
        what: `--render always, ${TABS} tabs`,
        pagemill: `${ours.toFixed(1)} pages/s`,
        against: `Crawlee's PlaywrightCrawler: ${crawlee.toFixed(1)} pages/s`,
        result: times(ours / crawlee),
      },
    ];
  } finally {
    await site.close();
  }
}
