import { text } from 'node:stream/consumers';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { type S3Request, s3Proxy } from '../../../test/support/s3-proxy.js';
import { collect } from '../src/concurrency.js';
import { exportBedrock, exportRecords, keyFor, openS3Object, openStore, verifyCorpus } from '../src/index.js';
import { useBucket } from './bucket.js';
import { contentsOf, open, put, urlOf, write } from './support.js';

const s3 = useBucket();
let prefixes = 0;

afterEach(() => vi.useRealTimers());

/** A new place, reached directly and through a proxy with a habit. */
async function place(habit: (request: S3Request) => unknown) {
  const location = `s3://${s3.bucket}/${++prefixes}`;
  const direct = await openStore(location);
  const proxy = await s3Proxy(s3.endpoint, (request) => habit({ ...request, key: request.key.replace(/^\d+\//, '') }));
  onTestFinished(proxy.close);
  vi.stubEnv('AWS_ENDPOINT_URL', proxy.origin);
  return { location, direct, proxied: () => openStore(location) };
}

const pages = (count: number) => Object.fromEntries(Array.from({ length: count }, (_, at) => [`p${at}`, `page ${at}`]));

describe('S3', () => {
  it('is asked again after a 409 on a conditional write', async () => {
    const refused = new Set<string>();
    const { direct, proxied } = await place(({ key, headers, pass, refuse }) => {
      if (!headers['if-none-match'] || refused.has(key)) return pass();
      refused.add(key);
      return refuse(409, 'ConditionalRequestConflict');
    });
    await write(await proxied(), { a: 'one' });
    expect([...refused]).toEqual(['pagemill.json', 'claims/000000000001.json', 'journal/000000000001']);
    expect(await verifyCorpus(direct)).toMatchObject({ ok: true, documents: 1 });
  });

  it.each([
    [301, 'PermanentRedirect'],
    [400, 'AuthorizationHeaderMalformed'],
  ])("tells the bucket's region once, with a %i", async (status, code) => {
    let misdirected = 0;
    const { location, direct, proxied } = await place(({ headers, pass, refuse }) => {
      if (headers.authorization?.includes('/eu-west-2/')) return pass();
      misdirected++;
      return refuse(status, code, { 'x-amz-bucket-region': 'eu-west-2' });
    });
    await write(direct, pages(10));
    expect(await verifyCorpus(await proxied())).toMatchObject({ ok: true, documents: 10 });
    expect(misdirected).toBe(1);
    expect(await text(await openS3Object(`${location}/pagemill.json`))).toContain('version');
  });

  it('is verified and exported whole while a third of its answers fail', async () => {
    let seed = 1;
    let failures = 0;
    const { location, direct, proxied } = await place(({ pass, refuse, response }) => {
      seed = (seed * 48271) % 2147483647;
      const fault = [
        () => refuse(500, 'InternalError'),
        () => refuse(503, 'SlowDown'),
        () => response.destroy(),
        () => pass({ cut: true }),
      ][seed % 12];
      if (fault) failures++;
      return (fault ?? pass)();
    });
    await write(direct, pages(40));
    const store = await proxied();
    const [verdict, records, bedrock] = await Promise.all([
      verifyCorpus(store),
      exportRecords(store).then((selected) => collect(selected.records)),
      openStore(`${location}-bedrock`).then((target) => exportBedrock(store, target)),
    ]);
    expect(verdict).toMatchObject({ ok: true, documents: 40 });
    expect(records).toHaveLength(40);
    expect(bedrock.written).toBe(40);
    expect(failures).toBeGreaterThan(50);
  });

  it('gets one write a second to a key once it has refused more, as R2 does', async () => {
    const written = new Map<string, number>();
    let refusals = 0;
    const { direct, proxied } = await place(({ method, key, pass, refuse }) => {
      if (method === 'GET') return pass();
      if (performance.now() - (written.get(key) ?? -Infinity) < 1000) {
        refusals++;
        return refuse(429, 'TooManyRequests');
      }
      written.set(key, performance.now());
      return pass();
    });
    await write(await proxied(), { a: 'one' });
    expect(refusals).toBeLessThanOrEqual(1);
    expect(await verifyCorpus(direct)).toMatchObject({ ok: true, documents: 1, unfinishedBatch: false });
  });

  it.each(['ignores', 'rejects'])('is refused, and left as it was, where it %s conditional writes', async (habit) => {
    const { direct, proxied } = await place(async ({ key, headers, body, pass, refuse, response }) => {
      if (!headers['if-none-match']) return pass();
      if (habit === 'rejects') return refuse(501, 'NotImplemented');
      await direct.put(key, body);
      return response.end();
    });
    const refusal = { code: 'unsupported-store', message: expect.stringContaining('If-None-Match') };
    await expect(open(await proxied())).rejects.toMatchObject(refusal);
    expect(await contentsOf(direct)).toEqual({});
    await write(direct, { a: 'one' });
    const before = await contentsOf(direct);
    await expect(open(await proxied())).rejects.toMatchObject(refusal);
    expect(await contentsOf(direct)).toEqual(before);
  });
});

describe('a writer that is frozen in a PUT, while another takes over', () => {
  /** The successor makes `later` of the page, and then `thaw` decides the held request's fate. */
  async function freeze(later: string | null, thaw: (request: S3Request) => unknown) {
    vi.useFakeTimers({ toFake: ['Date'] });
    let puts = 0;
    const { direct, proxied } = await place(async (request) => {
      if (!request.key.startsWith('docs/') || ++puts > 1) return request.pass();
      // Past the claim's lease, and within the age that S3 allows a signature.
      vi.setSystemTime(Date.now() + 60_000);
      await direct.put('claims/000000000900.json', '{}');
      await write(direct, { a: later });
      return thaw(request);
    });
    const frozen = await open(await proxied());
    put(frozen, 'a', 'stale');
    await expect(frozen.commit()).rejects.toMatchObject({ code: 'fenced' });
    await frozen.close();
    return { direct, puts };
  }

  it('does not send it again', async () => {
    const { direct, puts } = await freeze('newer', ({ refuse }) => refuse(503, 'SlowDown'));
    expect(puts).toBe(1);
    expect(await verifyCorpus(direct)).toMatchObject({ ok: true, documents: 1 });
  });

  it('is found out by the next run, if it arrives after all', async () => {
    const { direct } = await freeze('newer', ({ pass }) => pass());
    expect(String(await direct.get(keyFor(urlOf('a'))))).toContain('stale');
    const writer = await open(direct);
    await writer.distrustStaleWrites();
    expect(writer.manifest.get(urlOf('a'))).toMatchObject({ hash: '', etag: undefined });
    await writer.close();
  });

  it('does not bring back a removed document for good', async () => {
    const { direct } = await freeze(null, ({ pass }) => pass());
    expect((await verifyCorpus(direct)).problems).toMatchObject([{ kind: 'stray' }]);
    const writer = await open(direct);
    await writer.distrustStaleWrites();
    await writer.close();
    expect(await verifyCorpus(direct)).toMatchObject({ ok: true, documents: 0 });
  });
});
