// The floor for `ingest` on a distant web: undici and pagemill's extractor, writing files. It has no robots.txt, no
// pacing, no guard, no retries and no log. It is plain JavaScript so that no TypeScript loader counts toward its time.
import { Resolver } from 'node:dns/promises';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createSecureContext } from 'node:tls';
import { pathToFileURL } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { Client } from 'undici';

const HOSTS_AT_ONCE = 512;

const [library, list, folder] = process.argv.slice(2);
const { extract } = await import(pathToFileURL(library).href);
const resolver = new Resolver();
const secureContext = createSecureContext();
const lookup = (name, _, callback) => resolver.resolve4(name).then(([address]) => callback(null, address, 4), callback);

const byOrigin = new Map();
for (const line of (await readFile(list, 'utf8')).trim().split('\n')) {
  const url = new URL(line);
  byOrigin.set(url.origin, [...(byOrigin.get(url.origin) ?? []), url]);
}
const hosts = byOrigin.entries();
let written = 0;

async function work() {
  for (const [origin, urls] of hosts) {
    const client = new Client(origin, { connect: { lookup, secureContext, autoSelectFamily: false } });
    try {
      for (const url of urls) {
        const { body } = await client.request({ method: 'GET', path: url.pathname, headersTimeout: 15_000 });
        const { markdown } = extract(gunzipSync(await body.bytes()), { url: url.href, contentType: 'text/html' });
        await writeFile(join(folder, `${written++}.md`), markdown);
      }
    } catch {}
    await client.destroy();
  }
}

process.on('SIGTERM', () => process.exit());
await mkdir(folder, { recursive: true });
await Promise.all(Array.from({ length: HOSTS_AT_ONCE }, work));
