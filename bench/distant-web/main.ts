/**
 * Measures pagemill on named https hosts, behind DNS that takes 120 ms, with answers that take 300 ms.
 *
 *   npm run build && npx tsx bench/distant-web/main.ts [pace] [fleet] [stalls] [memory] [sockets]
 *
 * It needs Linux: it runs in a network namespace, where the system's resolver too asks the benchmark's DNS server.
 */
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readPage } from '@pagemill/extract';
import { cleanUp, scratchFolder } from '../../test/support/cli.js';
import { type DistantWeb, mixed, serveDistantWeb } from '../../test/support/distant-web.js';
import { article, type Handler } from '../../test/support/site.js';
import { articles } from '../../test/support/watched-host.js';
import { bytesOf, loadPages } from '../pages.js';
import { measure, pagemillPath } from '../rig/measured.js';
import { times } from '../speed/row.js';
import { bareUndici, type Contender, crawlee, fleet, ingest, race } from './race.js';

const INSIDE = 'DISTANT_WEB_NAMESPACE';

function runInNamespace(): number {
  const resolvConf = join(scratchFolder(), 'resolv.conf');
  writeFileSync(resolvConf, 'nameserver 127.0.0.1\n');
  const script = 'ip link set lo up && mount --bind "$0" /etc/resolv.conf && exec "$@"';
  const self = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  const env = { ...process.env, [INSIDE]: '1' };
  return spawnSync('unshare', ['-rnm', 'sh', '-c', script, resolvConf, ...self], { env, stdio: 'inherit' }).status ?? 1;
}

/** Serves, gzipped, those of the labelled pages that give a document. */
async function realPages(): Promise<Handler> {
  const bodies: Buffer[] = [];
  for (const page of loadPages()) {
    const reading = await readPage(bytesOf(page), { url: page.url, contentType: 'text/html' });
    if (reading.kind === 'content' && !reading.noindex) bodies.push(page.gzipped);
  }
  return ({ url = '' }, response) => {
    const body = bodies[Number(url.slice(1)) % bodies.length];
    if (!body) return response.writeHead(404).end();
    const head = { 'content-type': 'text/html', 'content-encoding': 'gzip', 'content-length': body.length };
    return response.writeHead(200, head).end(body);
  };
}

/** Pages of 24 MiB: an article, and then much `filler`. */
function hugePages(open: string, filler: string): Handler {
  const padding = Buffer.from(open + filler.repeat((24 * 2 ** 20) / filler.length));
  return (request, response) => {
    if (request.url === '/robots.txt') return articles(request, response);
    response.writeHead(200, { 'content-type': 'text/html' }).write(article(`Page ${request.url}`));
    return response.end(padding);
  };
}

async function onWeb(handler: Handler, work: (web: DistantWeb) => Promise<unknown>): Promise<void> {
  const web = await serveDistantWeb({ handler, dnsPort: 53 });
  // pagemill finds the server by resolv.conf, as the others do.
  delete web.env.PAGEMILL_DNS_SERVERS;
  await work(web).finally(web.close);
}

/** Prints a row, and gives its pages a second. */
async function report(name: string, contender: Contender, web: DistantWeb, urls: string[]): Promise<number> {
  const { stored, pagesPerSecond, cpuMs, peakMb } = await race(contender, web, urls);
  const healthy = urls.filter((url) => url.includes('//healthy-')).length;
  const figures = [
    `${stored} of ${healthy}`,
    Math.round(pagesPerSecond),
    (cpuMs / 1000).toFixed(1),
    Math.round(peakMb),
  ];
  console.log(`| ${name} | ${figures.join(' | ')} |`);
  if (stored < healthy && contender !== crawlee) process.exitCode = 1;
  return pagesPerSecond;
}

function ordinaryList(web: DistantWeb): string[] {
  return mixed(web.urls('healthy', 594, 3), mixed(web.urls('dead', 6, 3), web.urls('mute', 6, 3)));
}

const withFewFiles: Contender = async (list, folder, env) =>
  measure([pagemillPath, 'ingest', list, '--to', folder, '--allow-private'], env, { openFiles: 1024 });

const notes: string[] = [];

const BENCHMARKS: Record<string, () => Promise<void>> = {
  pace: async () =>
    onWeb(await realPages(), async (web) => {
      const urls = ordinaryList(web);
      const ours = await report('ingest', ingest, web, urls);
      const bare = await report('a bare undici loop', bareUndici, web, urls);
      const peer = await report('Crawlee, with 256 threads', crawlee, web, urls);
      notes.push(`ingest: ${times(ours / bare)} the bare loop, ${times(ours / peer)} Crawlee`);
    }),
  fleet: async () => onWeb(await realPages(), (web) => report('the fleet', fleet, web, ordinaryList(web))),
  stalls: () =>
    onWeb(articles, async (web) => {
      const healthy = web.urls('healthy', 400, 20);
      const alone = await report('400 healthy hosts', ingest, web, healthy);
      const beside = await report('among 200 mute ones', ingest, web, mixed(healthy, web.urls('mute', 200, 20)));
      notes.push(`beside mute hosts: ${times(beside / alone)} the pace`);
    }),
  async memory() {
    const fillers = {
      script: hugePages('<script>', 'var mill = "weir";\n'),
      markup: hugePages('<footer>', `<p><a href="/${'x'.repeat(200)}">Another note from the mill</a></p>\n`),
    };
    for (const [name, handler] of Object.entries(fillers)) {
      await onWeb(handler, (web) => report(`24 MiB of ${name} a page`, ingest, web, web.urls('healthy', 128, 1)));
    }
  },
  sockets: () =>
    onWeb(articles, (web) => report('3,000 hosts, ulimit -n 1024', withFewFiles, web, web.urls('healthy', 3000, 1))),
};

try {
  if (process.env[INSIDE]) {
    console.log('| what | healthy pages stored | pages a second | CPU, s | peak MB |\n|---|---|---|---|---|');
    for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS))
      await BENCHMARKS[name]();
    console.log(['', ...notes].join('\n'));
  } else {
    process.exitCode = runInNamespace();
  }
} finally {
  await cleanUp();
}
