import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { dist, scratchFolder, until } from '../../test/support/cli.js';
import { freePort } from '../../test/support/server-process.js';
import { loadPages } from '../pages.js';
import { serveHosts, UNPACED } from '../rig/hosts.js';
import { measure, pagemillPath } from '../rig/measured.js';
import { type Row, times } from './row.js';

const PAGES = 5000;
const HOSTS = 50;
const CALLERS = 200;
const SAMPLE_EVERY = 125;
const TOKEN = 'benchmark';

/** Gives the server's CPU, how many pages it converted, and its peak memory in each quarter of them. */
async function throughApi(urls: string[]): Promise<{ cpuMs: number; converted: number; peaksMb: number[] }> {
  const origin = `http://127.0.0.1:${await freePort()}`;
  const args = ['serve', '--to', join(scratchFolder(), 'corpus'), '--port', new URL(origin).port, '--threads', '0'];
  const server = measure([pagemillPath, ...args, ...UNPACED], { PAGEMILL_TOKEN: TOKEN });
  const peaksMb = [0, 0, 0, 0];
  const waiting = urls.entries();
  let converted = 0;
  const call = async (): Promise<void> => {
    for (const [index, url] of waiting) {
      const request = { method: 'POST', headers: { authorization: `Bearer ${TOKEN}` }, body: JSON.stringify({ url }) };
      const response = await fetch(`${origin}/api/convert`, request);
      const page = (await response.json()) as { url: string };
      // A page may be refused for what it is, but each caller must get the answer to its own request.
      if (response.status === 200 && page.url === url) converted++;
      else if (response.status !== 422)
        throw new Error(`${url}: ${response.status} ${JSON.stringify(page).slice(0, 200)}`);
      if (index % SAMPLE_EVERY > 0) continue;
      const metrics = await (await fetch(`${origin}/metrics`)).text();
      const quarter = Math.floor((4 * index) / urls.length);
      peaksMb[quarter] = Math.max(
        peaksMb[quarter],
        Math.round(Number(/^process_resident_memory_bytes (\d+)/m.exec(metrics)?.[1]) / 1e6),
      );
    }
  };
  try {
    await until(() => fetch(`${origin}/readyz`).catch(() => undefined));
    await Promise.all(Array.from({ length: CALLERS }, call));
  } finally {
    await server.stop();
  }
  return { cpuMs: (await server.finished).cpuMs, converted, peaksMb };
}

/** Both convert on one thread, and their CPU is that of the whole process. */
export async function measureApi(): Promise<Row[]> {
  const hosts = await serveHosts(
    loadPages().map(({ gzipped }) => gzipped),
    PAGES,
    HOSTS,
  );
  try {
    const script = fileURLToPath(new URL('library-pages.mjs', import.meta.url));
    const library = await measure([script, pathToFileURL(join(dist, 'index.js')).href, hosts.list, `${CALLERS}`])
      .finished;
    const api = await throughApi(hosts.urls);
    if (api.converted !== Number(library.stdout))
      throw new Error(`the API converted ${api.converted} pages, the library ${library.stdout}`);
    return [
      {
        what: `/api/convert for ${CALLERS} callers, CPU`,
        pagemill: `${(api.cpuMs / PAGES).toFixed(2)} ms a page`,
        against: `fetchPage: ${(library.cpuMs / PAGES).toFixed(2)} ms`,
        result: times(api.cpuMs / library.cpuMs),
      },
      {
        what: 'its peak memory, by quarter',
        pagemill: `${api.peaksMb.join(', ')} MB`,
        against: 'the first half',
        result: times(api.peaksMb[3] / Math.max(...api.peaksMb.slice(0, 2))),
      },
    ];
  } finally {
    hosts.close();
  }
}
