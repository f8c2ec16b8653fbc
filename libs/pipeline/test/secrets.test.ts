import { describe, expect, it } from 'vitest';
import { memoryStore, openWriter } from '../../corpus/src/index.js';
import { createMemoryQueue } from '../../queue/src/index.js';
import { collectSecrets, headersFor } from '../src/secrets.js';
import { Documents } from '../src/sink/documents.js';
import { Dispatcher } from '../src/sink/jobs/dispatch.js';
import { Run } from '../src/sink/runs/run.js';

function sitesWithKeys(...hosts: string[]) {
  const options = {
    sites: Object.fromEntries(hosts.map((host) => [host, { headers: { 'X-Key': `key of ${host}` } }])),
  };
  const secrets = {};
  collectSecrets(options, secrets);
  return { options, secrets };
}

describe("a host's headers", () => {
  it.each([
    ['https://a.example/1', 'https://a.example/2', 'key of a.example'],
    ['http://a.example/', 'https://a.example/', 'key of a.example'],
    ['https://a.example/', 'https://b.example/', 'key of b.example'],
    ['https://a.example/', 'http://a.example/', undefined],
    ['https://a.example/', 'https://a.example:8443/', undefined],
    ['https://a.example/', 'https://www.a.example/', undefined],
  ])('from %s to %s are %s', (requested, url, key) => {
    const { options, secrets } = sitesWithKeys('a.example', 'b.example');
    expect(headersFor(options, secrets, url, requested)?.['X-Key']).toBe(key);
  });

  it('are recorded under a name that no other host has', () => {
    const { options, secrets } = sitesWithKeys('a-b.example', 'a.b.example');
    expect(Object.keys(secrets)).toEqual(['PAGEMILL_HEADER_A__B_EXAMPLE_X_KEY', 'PAGEMILL_HEADER_A_B_EXAMPLE_X_KEY']);
    expect(JSON.stringify(options)).not.toContain('key of');
  });

  it.each([
    ['https://a.example/', true, true],
    ['https://a.example/sitemap.xml', false, true],
    ['http://a.example/', true, undefined],
    ['/lists/urls.txt', false, undefined],
  ])('are kept off an http URL from %s (crawl: %s): %s', async (location, crawl, secure) => {
    const { options, secrets } = sitesWithKeys('a.example');
    const writer = await openWriter(memoryStore(), { patienceMs: 0 });
    const run = new Run('run', { kind: 'ingest', sources: [{ location, options: { ...options, crawl } }] }, writer);
    run.secrets = secrets;
    if (crawl) run.record({ type: 'found', source: 0, urls: [location] });
    run.record({ type: 'found', source: 0, urls: ['http://a.example/old'], depth: crawl ? 1 : 0 });
    const queue = createMemoryQueue();
    await new Dispatcher(queue, 'corpus', new Documents(writer, { urls: [], hosts: [] })).dispatch(run);
    const job = await new Promise((resolve) => {
      queue.work(1, async (lease) => {
        if (lease.job.url.endsWith('/old')) resolve(lease.job);
        return { kind: 'done', message: {}, host: { kind: 'unused' } };
      });
    });
    await Promise.all([queue.close(), writer.close()]);
    expect(job.secure).toBe(secure);
  });
});
