import { mkdirSync, readdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, it, vi } from 'vitest';
import { freePort } from '../../../test/support/server-process.js';
import { serve } from '../../../test/support/site.js';
import { readChanges } from '../src/change-log.js';
import { collect, inParallel } from '../src/concurrency.js';
import {
  canonicalLocation,
  dryRunStore,
  keyFor,
  memoryStore,
  openS3Object,
  openStore,
  type Store,
} from '../src/index.js';
import { useBucket } from './bucket.js';
import { contentsOf, open, put, tempFolder, urlOf, write } from './support.js';

const s3 = useBucket();
let prefixes = 0;

const adapters: Record<string, () => Promise<Store>> = {
  folder: () => openStore(join(tempFolder(), 'new', 'corpus')),
  s3: () => openStore(`s3://${s3.bucket}/a b+é/${++prefixes}`),
  memory: async () => memoryStore(),
};

describe.each(Object.entries({ ...adapters, 'dry-run': async () => dryRunStore(memoryStore()) }))(
  'a %s store',
  (_, make) => {
    it('gives back the bytes last put, and nothing for what is missing or deleted', async () => {
      const store = await make();
      expect(await store.get('a/b')).toBeUndefined();
      await store.put('a/b', 'é');
      expect(await store.get('a/b')).toEqual(Buffer.of(0xc3, 0xa9));
      await store.put('a/b', Uint8Array.of(9, 0, 255).subarray(1));
      expect(await store.get('a/b')).toEqual(Buffer.of(0, 255));
      await store.put('a/b', '');
      expect(await store.get('a/b')).toEqual(Buffer.of());
      await store.delete('a/b');
      await store.delete('a/b');
      expect(await store.get('a/b')).toBeUndefined();
    });

    it('lets exactly one of several create a key', async () => {
      const store = await make();
      const won = await Promise.all(['0', '1', '2', '3'].map((content) => store.create('x/key', content)));
      expect(won.filter(Boolean)).toHaveLength(1);
      expect(await contentsOf(store)).toEqual({ 'x/key': String(won.indexOf(true)) });
    });

    it('lists keys in order from a given one, and folders, without litter', async () => {
      const store = await make();
      await inParallel(['d/b/2', 'd/b.x', 'd/b/1', 'd/c/1', 'd/a', 'd/.DS_Store', 'dd/z'], (key) => store.put(key, ''));
      expect(await collect(store.list('d/'))).toEqual(['d/a', 'd/b.x', 'd/b/1', 'd/b/2', 'd/c/1']);
      expect(await collect(store.list('d/', 'd/b/1'))).toEqual(['d/b/2', 'd/c/1']);
      expect(await collect(store.list('none/'))).toEqual([]);
      expect(await store.folders('d/')).toEqual(['b', 'c']);
    });

    it('lists more than a page of keys', async () => {
      const store = await make();
      const keys = Array.from({ length: 1003 }, (_, index) => `many/${1000 + index}`);
      await inParallel(keys, (key) => store.put(key, ''));
      expect(await collect(store.list('many/'))).toEqual(keys);
    });

    it.each(['../x', 'a/../../x', '/x', 'a\\..\\x'])('refuses the key %s', async (key) => {
      const store = await make();
      await expect(async () => store.put(key, '')).rejects.toThrow(/leads out of the corpus/);
    });
  },
);

describe.each(Object.entries(adapters))('a corpus in a %s store', (_, make) => {
  it('keeps documents, log and manifest from one writer to the next', async () => {
    const store = await make();
    await write(store, { a: 'one', b: 'two' });
    await write(store, { a: 'three', b: null, c: 'four' });
    const changes = (await collect(readChanges(store, { since: 1 }))).flat();
    expect(changes.map(({ seq, change, url }) => [seq, change, url])).toEqual([
      [2, 'added', urlOf('b')],
      [3, 'changed', urlOf('a')],
      [4, 'removed', urlOf('b')],
      [5, 'added', urlOf('c')],
    ]);
    expect(await contentsOf(store, 'docs/')).toEqual({
      [keyFor(urlOf('a'))]: expect.stringMatching(/\nthree\n$/),
      [keyFor(urlOf('c'))]: expect.stringMatching(/\nfour\n$/),
    });
    const writer = await open(store);
    expect([...writer.manifest.values()]).toMatchObject([{ seq: 3, etag: '"1"' }, { seq: 5 }]);
    await writer.close();
  });

  it('stops a second writer before it touches anything', async () => {
    const store = await make();
    const first = await open(store);
    const before = Object.keys(await contentsOf(store));
    await expect(open(store)).rejects.toMatchObject({
      code: 'locked',
      message: expect.stringContaining(`${process.pid}`),
    });
    expect(Object.keys(await contentsOf(store))).toEqual(before);
    put(first, 'a', 'one');
    expect(await first.commit()).toHaveLength(1);
    await first.close();
  });

  it.each([
    ['notes.txt', 'mine', 'not-a-corpus'],
    ['pagemill.json', '{"to": "x"}', 'not-a-corpus'],
    ['pagemill.json', '{"version": 2}', 'newer-format'],
  ])('is refused untouched where %s holds %s', async (key, content, code) => {
    const store = await make();
    await store.put(key, content);
    await expect(open(store)).rejects.toMatchObject({ code });
    expect(await contentsOf(store)).toEqual({ [key]: content });
  });

  it('is left as it was by a dry run, even beside a live writer', async () => {
    const store = await make();
    const live = await open(store, { leaseMs: 600_000 });
    put(live, 'a', 'one');
    await live.commit();
    const before = await contentsOf(store);
    const dry = await open(dryRunStore(store));
    put(dry, 'a', 'two');
    expect(await dry.commit()).toMatchObject([{ seq: 2, change: 'changed' }]);
    await dry.close();
    expect(await contentsOf(store)).toEqual(before);
    await live.close();
  });
});

describe('S3', () => {
  it.each([
    ['a missing bucket', {}, 'no-such-bucket', 'no-bucket', /no bucket named no-such-bucket/],
    ['a wrong secret', { AWS_SECRET_ACCESS_KEY: 'wrong' }, '', 'denied', /refused the credentials/],
    ['an unknown key', { AWS_ACCESS_KEY_ID: 'wrong' }, '', 'denied', /refused the credentials/],
    [
      'no credentials',
      { AWS_ACCESS_KEY_ID: '', AWS_SHARED_CREDENTIALS_FILE: '/none', AWS_CONFIG_FILE: '/none' },
      '',
      'no-credentials',
      /set AWS_ACCESS_KEY_ID/,
    ],
    ['an endpoint without a scheme', { AWS_ENDPOINT_URL: 'localhost:9' }, '', 'invalid-location', /http:\/\//],
  ])('names %s in one line', async (_, env, name, code, message) => {
    for (const [variable, value] of Object.entries(env)) vi.stubEnv(variable, value);
    const error = await openStore(`s3://${name || s3.bucket}/x`).catch((thrown) => thrown);
    expect(error).toMatchObject({ code, message: expect.stringMatching(message) });
    expect(error.message).not.toContain('\n');
  });

  it('names an endpoint that is down', async () => {
    const endpoint = `http://127.0.0.1:${await freePort()}`;
    vi.stubEnv('AWS_ENDPOINT_URL', endpoint);
    await expect(openStore(`s3://${s3.bucket}`)).rejects.toThrow(`cannot reach S3 at ${endpoint}`);
  });

  it('names an endpoint that is no S3', async () => {
    const site = await serve((_, response) => response.writeHead(403).end('<html>No'));
    vi.stubEnv('AWS_ENDPOINT_URL', site.origin);
    await expect(openStore(`s3://${s3.bucket}`).finally(site.close)).rejects.toThrow(
      /answered 403, but not as S3 does/,
    );
  });

  it('needs no region, and takes a body of many megabytes', async () => {
    vi.stubEnv('AWS_REGION', undefined);
    const store = await adapters.s3();
    const big = Buffer.alloc(7_000_000, 'abc');
    expect(await store.create('big', big)).toBe(true);
    expect(await store.create('big', big)).toBe(false);
    expect((await store.get('big'))?.equals(big)).toBe(true);
  });

  it('streams an object', async () => {
    const store = await adapters.s3();
    await store.put('urls.txt', 'a\nb');
    expect(await text(await openS3Object(`${store.location}/urls.txt`))).toBe('a\nb');
    await expect(openS3Object(`${store.location}/none.txt`)).rejects.toThrow(/none.txt does not exist/);
  });
});

describe('a folder', () => {
  it('counts as empty with only what the system left in it', async () => {
    const folder = tempFolder();
    mkdirSync(join(folder, 'lost+found'));
    for (const name of ['.DS_Store', '.gitkeep', 'lost+found/#12']) writeFileSync(join(folder, name), '');
    await write(await openStore(folder), { a: 'one' });
    expect(readdirSync(join(folder, 'docs/example.com'))).toHaveLength(1);
  });

  it("is cleared of a dead writer's half-written files", async () => {
    const folder = tempFolder();
    await write(await openStore(folder), { a: 'one' });
    writeFileSync(join(folder, '.pagemill-tmp/dead-1'), 'half');
    await write(await openStore(folder), {});
    expect(readdirSync(join(folder, '.pagemill-tmp'))).toEqual([]);
  });

  it('names a file that is in its way', async () => {
    const file = join(tempFolder(), 'file');
    writeFileSync(file, '');
    for (const place of [file, join(file, 'corpus')]) {
      await expect(open(await openStore(place))).rejects.toThrow(/a file is where a folder should be/);
    }
  });
});

describe('a location', () => {
  it('has one spelling', () => {
    const folder = realpathSync(tempFolder());
    mkdirSync(join(folder, 'real'));
    symlinkSync(join(folder, 'real'), join(folder, 'link'));
    expect(canonicalLocation(`${folder}/link/./new/`)).toBe(join(folder, 'real/new'));
    expect(canonicalLocation(`file://${folder}/a%20b`)).toBe(join(folder, 'a b'));
    expect(canonicalLocation('~/no-such-corpus')).toBe(join(realpathSync(homedir()), 'no-such-corpus'));
    expect(canonicalLocation('S3://bucket//a/b/ ')).toBe('s3://bucket/a/b');
    expect(canonicalLocation('s3://bucket/')).toBe('s3://bucket');
  });

  it.each([
    '',
    's3://',
    's3:/bucket',
    's3://bucket/../x',
    'gs://bucket',
    'https://example.com',
    's3://id:secret@bucket',
  ])('is not %j', (location) => {
    expect(() => canonicalLocation(location)).toThrow(/^(?!.*secret).* is not a location/);
  });
});
