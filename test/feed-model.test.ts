import { readdirSync, readFileSync, watch } from 'node:fs';
import { join } from 'node:path';
import { type Change, listRuns, openCorpus, openStore, parseDocument, verifyCorpus } from '@pagemill/corpus';
import fc from 'fast-check';
import { afterAll, expect, it } from 'vitest';
import notices from './fixtures/notices.json' with { type: 'json' };
import { cleanUp, scratchFolder, start } from './support/cli.js';
import { clockEnv, DAY } from './support/clock.js';
import { closeSites, editableSite, redirect, sitemap } from './support/editable-site.js';
import { essay } from './support/prose.js';

const PAGES = 60;
const ROUNDS = Number(process.env.MODEL_ROUNDS ?? 10);
const SEED = Number(process.env.MODEL_SEED ?? 5);

const edit = fc.record({
  page: fc.nat(PAGES - 1),
  kind: fc.constantFrom(
    'rewrite',
    'rewrite',
    'amend',
    'amend',
    'copy',
    'diverge',
    'delete',
    'forbid',
    'move',
    'unlist',
  ),
});
const round = fc.record({
  edits: fc.array(edit, { minLength: 10, maxLength: 30, size: 'max' }),
  prune: fc.boolean(),
  /** What comes after the round's refresh. */
  sequel: fc.constantFrom('nothing', 'undo', 'undo', 'notices', 'redirects', 'gone'),
  clock: fc.constantFrom(0, 0, 365 * DAY, -365 * DAY),
  /** The run is killed at this many file events in the folder, if it lives that long. */
  kill: fc.option(
    fc.record({
      folder: fc.constantFrom('journal', 'docs', 'docs', 'changes', 'manifest'),
      events: fc.integer({ min: 1, max: 3 }),
    }),
    { freq: 4 },
  ),
});

afterAll(() => Promise.all([cleanUp(), closeSites()]));

it('through random edits, bad nights, undos, clock jumps and kills, replaying the feed gives the corpus', {
  timeout: 20_000 * ROUNDS,
}, async () => {
  const site = await editableSite();
  const to = join(scratchFolder(), 'corpus');
  const host = new URL(site.origin).host;
  const docs = join(to, 'docs', host.replace(':', '_'));
  const listed = new Set<string>();
  /** For each listed path that answers with content: where it ends, and its title there. */
  const served = new Map<string, { path: string; title: string }>();
  const seeds = new Map<number, string>();
  let versions = 0;

  function serve(path: string, end: string, title: string, page: string) {
    site.pages.set(path, redirect(301, end)).set(end, page);
    served.set(path, { path: end, title });
    listed.add(path);
  }

  function apply({ page, kind }: { page: number; kind: string }) {
    const [path, copy] = [`/${page}`, `/${page}/index.html`];
    const title = `Page ${page} in version ${++versions}`;
    const original = served.get(path);
    if (kind === 'copy' && original) serve(copy, copy, original.title, site.pages.get(original.path) as string);
    else if (kind === 'copy' || kind === 'diverge') serve(copy, copy, title, essay(title));
    else if (kind === 'unlist') served.delete(path) && listed.delete(path);
    else if (kind === 'delete' || kind === 'forbid')
      served.delete(path) && site.pages.set(path, kind === 'delete' ? 404 : 403);
    else {
      if (kind !== 'amend') seeds.set(page, title);
      serve(path, kind === 'move' ? `/moved/${page}` : path, title, essay(title, { seed: seeds.get(page) }));
    }
    site.pages.set('/sitemap.xml', sitemap([...listed].map(site.url)));
  }

  /** Says whether it was killed. */
  async function run(args: string[], kill?: { folder: string; events: number } | null, clock = 0) {
    const fetching = args[0] === 'undo' ? [] : ['--allow-private', '--max-failed', '100%'];
    const started = start([...args, '--to', to, ...fetching], { env: clockEnv(clock) });
    let left = kill?.events ?? 0;
    const watcher =
      kill && watch(kill.folder === 'docs' ? docs : join(to, kill.folder), () => --left === 0 && started.kill());
    const { code, stderr } = await started.finished;
    watcher?.close();
    // Two runs in a row whose clocks are fast do expire the history.
    if (code !== null && !stderr.includes('no-history')) expect(code, stderr).toBe(0);
    return code === null;
  }

  async function badNight(kind: string, clock: number) {
    const good = new Map(site.pages);
    for (const path of listed) {
      const notice = notices.suspended.replace(/\{.*\}/, `${++versions}`);
      site.pages.set(`/notice?from=${path}`, notice);
      site.pages.set(path, { notices: notice, redirects: redirect(301, `/notice?from=${path}`), gone: 404 }[kind]);
    }
    await run(['refresh'], null, clock);
    for (const [path, answer] of good) site.pages.set(path, answer);
  }

  const stored = () =>
    new Map(
      readdirSync(docs)
        .map((name) => parseDocument(readFileSync(join(docs, name), 'utf8')))
        .map((document) => [document.metadata.url, document]),
    );
  const replayed = new Map<string, string>();
  const feed: Change[] = [];
  const readFeed = async (since: number) => {
    const changes: Change[] = [];
    for await (const change of (await openCorpus(to, String)).changes({ since })) changes.push(change);
    return changes;
  };

  /** Catches up as an indexer would, and says whether a kill left a batch half done. */
  async function check() {
    for (const change of await readFeed(feed.length)) {
      expect(change.seq).toBe(feed.push(change));
      expect(replayed.has(change.url), JSON.stringify(change)).toBe(change.change !== 'added');
      if (change.change === 'changed') expect(change.hash).not.toBe(replayed.get(change.url));
      if (change.change === 'removed') replayed.delete(change.url);
      else replayed.set(change.url, change.hash);
    }
    const { problems, unfinishedBatch } = await verifyCorpus(await openStore(to));
    expect(problems).toEqual([]);
    if (!unfinishedBatch) expect(new Map([...stored()].map(([url, { hash }]) => [url, hash]))).toEqual(replayed);
    return unfinishedBatch;
  }

  for (let page = 0; page < PAGES; page++) apply({ page, kind: 'rewrite' });
  await run(['ingest', site.url('/sitemap.xml'), '--host-rate', '0', '--host-concurrency', '8']);
  const refresh = ['refresh', '--confirm-removals', host];
  const hashes = () => new Map([...stored()].map(([url, { hash }]) => [url, hash]));
  const tried = new Set<string>();
  let isSettled = true;
  for (const { edits, prune, kill, sequel, clock } of fc.sample(round, { seed: SEED, numRuns: ROUNDS })) {
    edits.forEach(apply);
    const before = isSettled && hashes();
    const wasKilled = await run([...refresh, ...(prune ? ['--prune'] : [])], kill, clock);
    const isHalfDone = await check();
    if (!wasKilled) expect(isHalfDone).toBe(false);
    isSettled = !wasKilled;
    if (wasKilled) tried.add('kill');
    if (clock !== 0) tried.add('clock');
    if (sequel === 'undo') {
      await run(['undo', (await listRuns(await openStore(to))).at(-1)]);
      if (before && !wasKilled) expect(hashes()).toEqual(before);
      tried.add('undo');
    } else if (sequel !== 'nothing') {
      // A killed run would be resumed, with the true changes that it had in hand.
      if (wasKilled) for (const _ of [1, 2]) await run(refresh);
      const good = hashes();
      await badNight(sequel, clock);
      const after = hashes();
      for (const [url, hash] of good) expect(after.get(url), `${sequel} ${url}`).toBe(hash);
      tried.add('bad night');
    }
    await check();
  }
  expect([...tried].sort()).toEqual(['bad night', 'clock', 'kill', 'undo']);

  // The first may only resume a run that had already seen some pages.
  for (const _ of [1, 2]) await run([...refresh, '--prune']);
  expect(await check()).toBe(false);
  expect(await readFeed(0)).toEqual(feed);
  const documents = stored();
  const corpus = await openCorpus(to, String);
  for (const { path, title } of served.values())
    expect((await corpus.read(site.url(path)))?.metadata.title, path).toBe(title);
  const titles = [...served.values()].flatMap(({ path }) => documents.get(site.url(path))?.metadata.title ?? []);
  expect(new Set(titles).size).toBe(titles.length);
  expect(titles.length).toBeLessThan(served.size);
  const forbidden = [...listed]
    .filter((path) => site.pages.get(path) === 403)
    .flatMap((path) => [path, `/moved${path}`]);
  const allowed = [...forbidden, ...[...served.values()].map(({ path }) => path)].map(site.url);
  expect([...documents.keys()].filter((url) => !allowed.includes(url))).toEqual([]);
  expect(new Set(feed.map(({ change }) => change)).size).toBe(3);
});
