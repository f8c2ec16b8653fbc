// The peer for `ingest`: Crawlee's HttpCrawler with an in-memory queue and Firecrawl's extractor, writing files.
// It is plain JavaScript so that no TypeScript loader counts toward its CPU.
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Configuration, HttpCrawler, LogLevel, log } from '@crawlee/http';
import { extractSync } from '@firecrawl/html-extractor';

const [list, folder] = process.argv.slice(2);
process.on('SIGTERM', () => process.exit());
log.setLevel(LogLevel.ERROR);
await mkdir(folder, { recursive: true });
const least = Number(process.env.CRAWLEE_CONCURRENCY ?? 50);
let written = 0;
const crawler = new HttpCrawler(
  {
    minConcurrency: least,
    // Whatever its minimum, it would start at 10 and take minutes to scale up.
    autoscaledPoolOptions: { desiredConcurrency: least },
    maxConcurrency: Number(process.env.CRAWLEE_CONCURRENCY ?? 120),
    useSessionPool: false,
    persistCookiesPerSession: false,
    async requestHandler({ request, body }) {
      const { markdown } = extractSync(body.toString(), { url: request.url });
      await writeFile(join(folder, `${written++}.md`), markdown);
    },
  },
  new Configuration({ persistStorage: false }),
);
await crawler.run((await readFile(list, 'utf8')).trim().split('\n'));
console.log(JSON.stringify({ added: written }));
