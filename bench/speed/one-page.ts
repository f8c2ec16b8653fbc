import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { serve } from '../../test/support/site.js';
import { bytesOf, loadPages } from '../pages.js';
import { median, pagemillPath } from '../rig/measured.js';
import { type Row, times } from './row.js';

const SIZE = 75_000;
const PAGES = 5;
const ROUNDS = 5;
const DEFUDDLE = join(import.meta.dirname, '../../node_modules/.bin/defuddle');

/** Wall time from start to exit, over the five articles nearest to 75 KB. */
export async function measureOnePage(): Promise<Row[]> {
  const bodies = loadPages(['wcxb'])
    .filter(({ type }) => type === 'article')
    .map(bytesOf)
    .sort((a, b) => Math.abs(a.length - SIZE) - Math.abs(b.length - SIZE))
    .slice(0, PAGES);
  const site = await serve(({ url = '' }, response) =>
    response.setHeader('content-type', 'text/html').end(bodies[Number(url.slice(1))]),
  );
  const commands = (url: string): string[][] => [
    [pagemillPath, url, '--allow-private'],
    [DEFUDDLE, 'parse', url, '--markdown'],
    ['-e', '0'],
  ];
  const samples: number[][] = [[], [], []];
  try {
    for (let turn = 0; turn < PAGES * ROUNDS; turn++) {
      for (const [index, args] of commands(`${site.origin}/${turn % PAGES}`).entries()) {
        const began = performance.now();
        await promisify(execFile)(process.execPath, args);
        samples[index].push(performance.now() - began);
      }
    }
  } finally {
    await site.close();
  }
  const [ours, defuddle, empty] = samples.map((each) => Math.round(median(each)));
  return [
    {
      what: 'pagemill <url>, wall time',
      pagemill: `${ours} ms`,
      against: `Defuddle: ${defuddle} ms; empty Node: ${empty} ms`,
      result: times(defuddle / ours),
    },
  ];
}
