// The peer for rendering: Crawlee's PlaywrightCrawler and Firecrawl's extractor, writing files. It is set up for speed:
// no fingerprints, no slow start, no images or fonts, and it is told which element to wait for.
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Configuration, LogLevel, log, PlaywrightCrawler } from '@crawlee/playwright';
import { extractSync } from '@firecrawl/html-extractor';

const [list, folder, executablePath, tabs] = process.argv.slice(2);
log.setLevel(LogLevel.ERROR);
await mkdir(folder, { recursive: true });
let written = 0;
// The last keeps the browser's own traffic on this machine.
const args = [
  '--disable-gpu',
  '--blink-settings=imagesEnabled=false',
  '--disable-remote-fonts',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];
const crawler = new PlaywrightCrawler(
  {
    minConcurrency: Number(tabs),
    maxConcurrency: Number(tabs),
    useSessionPool: false,
    persistCookiesPerSession: false,
    browserPoolOptions: { useFingerprints: false, retireBrowserAfterPageCount: 2000 },
    launchContext: { launchOptions: { executablePath, args } },
    async requestHandler({ request, page }) {
      await page.waitForSelector('article', { state: 'attached' });
      const { markdown } = extractSync(await page.content(), { url: request.url });
      await writeFile(join(folder, `${written++}.md`), markdown);
    },
  },
  new Configuration({ persistStorage: false }),
);
await crawler.run((await readFile(list, 'utf8')).trim().split('\n'));
console.log(JSON.stringify({ added: written }));
