import { listRuns, memoryStore, readRunLog, readRunSummary, readSources, requestCancel } from '@pagemill/corpus';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { paragraph } from '../../../test/support/prose.js';
import { hashesOf } from '../src/page-hash.js';
import { copyOf, messagesOf, openSink, type Request, type Site } from './coordinator-support.js';
import { page, refused, urlOf } from './sink-support.js';

// A batch for each page, so that a few pages give every place at which a large run can be cut off.
vi.mock('../src/sink/ending/pace.js', async (original) => ({ ...(await original()), pacing: (commit) => commit }));

afterEach(() => void vi.useRealTimers());

const DAY_MS = 86_400_000;
const paths = (count: number, start = '/p') => Array.from({ length: count }, (_, index) => `${start}${index}`);
const onHosts = (count: number) => paths(count, 'https://h').map((host) => `${host}.example/`);
const moved = (to: string) => ({ kind: 'redirect', location: urlOf(to), permanent: true });
const list = (listed?: string[], options = {}) => ({ list: { paths: listed, options } });
const refresh = (settings = {}): Request => ({ sources: list(), settings: { kind: 'refresh', ...settings } });
const asUsual: Site = (url) => page(url);
const siteWith =
  (answers: Record<string, object | undefined>): Site =>
  (url) => {
    const path = Object.keys(answers).find((each) => urlOf(each) === url);
    return path ? answers[path] : asUsual(url);
  };
const each = (listed: string[], answer: (path: string) => object | undefined) =>
  Object.fromEntries(listed.map((path) => [path, answer(path)]));

function stub(path: string, markdown: string) {
  const { metadata, ...rest } = page(path);
  return { ...rest, metadata, markdown, ...hashesOf(markdown, metadata) };
}

async function play(corpus, request: Request, site = asUsual) {
  const sink = await openSink(corpus);
  await sink.play(messagesOf(request), site);
  await sink.close();
}

/** All that a user can tell of the corpus, and of a run. */
async function resultOf(corpus, sink, run: string) {
  const outcomes = [];
  for await (const records of readRunLog(corpus, run))
    for (const { type, url, outcome, reason = '' } of records)
      if (type === 'outcome') outcomes.push(`${url} ${outcome} ${reason}`.trim());
  const listings = {};
  for (const { name } of await readSources(corpus)) listings[name] = [...(await sink.writer.listings.open(name))];
  const documents = [...sink.documents.all()].map(({ url, hash, sources, meta, via, copies, held }) => [
    url,
    { hash, sources, meta, via, copies, isHeld: held !== undefined },
  ]);
  const { state, stopped } = await readRunSummary(corpus, run);
  return { outcomes: outcomes.sort(), listings, documents: Object.fromEntries(documents), state, stopped };
}

function countsOf({ outcomes }) {
  const counts = {};
  for (const kind of outcomes.map((line) => line.slice(line.indexOf(' ') + 1))) counts[kind] = (counts[kind] ?? 0) + 1;
  return counts;
}

interface Story {
  before(corpus): Promise<unknown>;
  request: () => Request;
  site?: Site;
  isCancelled?: boolean;
  counts: Record<string, number>;
}

const STORIES: Record<string, Story> = {
  'a mass removal': {
    before: (corpus) => play(corpus, { sources: list([...paths(14), ...paths(4, 'https://b.example/')]) }),
    request: refresh,
    site: siteWith(each([...paths(12), 'https://b.example/0'], () => refused('gone'))),
    counts: { 'failed removal-held': 12, 'removed gone': 1, unchanged: 5 },
  },
  'a mass removal over many hosts, beside a confirmed one': {
    before: (corpus) => play(corpus, { sources: list([...paths(50), ...onHosts(11)]) }),
    request: () => refresh({ confirmRemovals: ['a.example'] }),
    site: siteWith(each([...paths(2), ...onHosts(11)], () => refused('gone'))),
    counts: { 'failed removal-held': 11, 'removed gone': 2, unchanged: 48 },
  },
  'a notice on every page': {
    before: (corpus) => play(corpus, { sources: list(paths(5)) }),
    request: refresh,
    site: siteWith({ ...each(paths(4), (path) => page(path, 'notice')), '/p4': page('/p4', 'rewritten') }),
    counts: { 'failed change-held': 4, changed: 1 },
  },
  'a page and its copy that are still short a day later': {
    async before(corpus) {
      const long = (path) => stub(path, paths(6).map(paragraph).join('\n\n'));
      await play(corpus, { sources: list(['/a', '/copy']) }, siteWith(each(['/a', '/copy'], long)));
      await play(corpus, refresh(), (url) => stub(url, 'Sold out.'));
      vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + DAY_MS });
    },
    request: refresh,
    site: (url) => stub(url, 'Sold out.'),
    counts: { changed: 1, 'skipped duplicate': 1 },
  },
  'moves that converge': {
    before: (corpus) => play(corpus, { sources: list(['/', ...paths(3), '/old']) }),
    request: refresh,
    site: siteWith({ ...each(paths(3), () => moved('/')), '/old': moved('/new'), '/new': page('/new', urlOf('/old')) }),
    counts: { 'failed change-held': 3, 'added moved': 1, unchanged: 1 },
  },
  'moves that converge, from a confirmed host and another': {
    before: (corpus) => play(corpus, { sources: list(['/', '/p0', 'https://b.example/0']) }),
    request: () => refresh({ confirmChanges: ['a.example'] }),
    site: siteWith(each(['/p0', 'https://b.example/0'], () => moved('/'))),
    counts: { 'failed change-held': 1, 'removed moved': 1, unchanged: 1 },
  },
  'a prune': {
    async before(corpus) {
      await play(corpus, { sources: list([...paths(8), ...paths(3, 'https://b.example/')], { tags: { t: 'a' } }) });
      await play(corpus, { sources: { other: { paths: ['/p6', '/p7'] } } });
    },
    request: () => ({ sources: list(paths(4), { tags: { t: 'a' } }), settings: { prune: true } }),
    counts: { 'failed removal-held': 3, 'removed pruned': 2, unchanged: 4 },
  },
  'an expiry that is held': {
    async before(corpus) {
      await play(corpus, { sources: list(paths(3)) }, (url) => (url.endsWith('/') ? page(url) : moved(`${url}/`)));
      vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3 * DAY_MS });
    },
    request: () => refresh({ expireAfterMs: DAY_MS }),
    site: () => refused('timeout'),
    counts: { 'failed removal-held': 3 },
  },
  'the removal of a source': {
    async before(corpus) {
      await play(corpus, { sources: list(paths(5), { tags: { t: 'a' } }) });
      await play(corpus, { sources: { other: { paths: ['/p3', '/p4'] } } });
    },
    request: () => ({ settings: { kind: 'remove', removal: { urls: [], hosts: [], sources: ['list'] } } }),
    counts: { 'removed removed-by-hand': 3 },
  },
  'a cancelled prune': {
    before: (corpus) => play(corpus, { sources: list(paths(6)) }),
    request: () => ({ sources: list(paths(4)), settings: { prune: true } }),
    site: siteWith({ '/p0': refused('gone'), '/p1': undefined, '/p2': undefined }),
    isCancelled: true,
    counts: { 'skipped cancelled': 3, unchanged: 1 },
  },
  'a deadline, with an expiry': {
    async before(corpus) {
      await play(corpus, { sources: list(paths(2)) }, (url) => (url.endsWith('/') ? page(url) : moved(`${url}/`)));
      vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3 * DAY_MS });
    },
    request: () => refresh({ expireAfterMs: DAY_MS, deadline: new Date().toISOString() }),
    site: () => undefined,
    counts: { 'skipped deadline': 2 },
  },
};

describe.each([
  ['on a fleet', true],
  ['in one process', false],
])('a run %s that is cut off at any commit ends as if it had not been', (_, onFleet) => {
  it.each(Object.entries(STORIES))('%s', async (_, { before, request, site = asUsual, isCancelled, counts }) => {
    const corpus = memoryStore();
    await before(corpus);
    const messages = messagesOf(request());
    const run = messages[0].settings.ticket;
    if (isCancelled) await requestCancel(corpus, run);
    const cuts = [];
    const afterCommit = async () => void cuts.push(await copyOf(corpus));
    const whole = await openSink(corpus, { onFleet, afterCommit });
    await whole.play(messages, site);
    const expected = await resultOf(corpus, whole, run);
    await whole.close();
    expect(countsOf(expected)).toEqual(counts);

    // A cancel that finds no answer logged yet has more to skip.
    for (const [index, cut] of [...cuts.entries()].slice(isCancelled ? 1 : 0, -1)) {
      const sink = await openSink(cut, { onFleet });
      // Redis delivers the messages again. Without it, the user gives the command again.
      if (onFleet) await sink.play(messages, site);
      else if (sink.writer.unfinishedRuns().length > 0) await sink.play(messagesOf(request()), site);
      expect(await resultOf(cut, sink, run), `after commit ${index}`).toEqual(expected);
      await sink.close();
    }
  });
});

it('keeps what a list has again when its prune is resumed', async () => {
  const corpus = memoryStore();
  await play(corpus, { sources: list(paths(6)) });
  const cuts = [];
  const sink = await openSink(corpus, { onFleet: false, afterCommit: async () => cuts.push(await copyOf(corpus)) });
  await sink.play(messagesOf({ sources: list(paths(4)), settings: { prune: true } }), asUsual);
  await sink.close();

  // The first commit began the run, and the next two each marked a document.
  const resumed = await openSink(cuts[2], { onFleet: false });
  await resumed.play(messagesOf({ sources: list(paths(6)), settings: { prune: true } }), asUsual);
  expect(resumed.documents.size).toBe(6);
  await resumed.close();
});

it('never puts back the values of an interrupted run, wherever its cancelling is cut off', async () => {
  const corpus = memoryStore();
  const rows = (tenant: string, settings = {}) => ({
    sources: {
      list: { options: { meta: ['tenant'] }, paths: paths(2), meta: paths(2).map(() => ({ tenant: [tenant] })) },
    },
    settings,
  });
  const cuts = [];
  const sink = await openSink(corpus, { onFleet: false, afterCommit: async () => cuts.push(await copyOf(corpus)) });
  await sink.play(messagesOf(rows('old', { prune: true })));
  sink.coordinator.interrupt();
  await sink.coordinator.commit();
  await sink.play(messagesOf(rows('new')), asUsual);
  await requestCancel(corpus, (await listRuns(corpus))[0]);
  cuts.length = 0;
  await sink.play([]);
  await sink.close();

  expect(cuts.length).toBeGreaterThan(1);
  for (const cut of cuts) {
    const resumed = await openSink(cut, { onFleet: false });
    expect([...resumed.documents.all()].map(({ meta }) => meta.tenant)).toEqual([['new'], ['new']]);
    await resumed.close();
  }
});
