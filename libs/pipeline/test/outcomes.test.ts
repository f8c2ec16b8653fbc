import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openStore, readRunLog } from '@pagemill/corpus';
import { describe, expect, it, onTestFinished } from 'vitest';
import { readSourceUrls } from '../../../test/support/listing.js';
import { stopAfter } from '../src/sink/runs/lifecycle.js';
import { RunState } from '../src/sink/runs/run-state.js';
import { handFedSink, page, refused, urlOf } from './sink-support.js';

async function sinkWith(...paths: string[]) {
  const sink = await handFedSink();
  onTestFinished(() => sink.writer.close());
  for (const path of paths) await sink.store(path);
  return sink;
}

const edited = (note: string) => page('/a', '/a', note);
const redirect = (path: string, permanent: boolean) => ({ kind: 'redirect', location: urlOf(path), permanent });

describe('an answer', () => {
  it.each([
    ['the same page', page('/a'), 'added', 'unchanged'],
    ['an edit', edited(' More.'), 'added', 'changed'],
    ['a rewrite', page('/a', 'other'), 'added', 'changed'],
    ['a stub', { ...page('/a'), markdown: '# Soon', hash: 'stub', textHash: 'stub' }, 'added', 'failed change-held'],
    ['404', refused('not-found'), 'failed not-found', 'removed not-found'],
    ['410', refused('gone'), 'failed gone', 'removed gone'],
    ['robots.txt', refused('robots'), 'skipped robots', 'removed robots'],
    ['noindex', refused('noindex'), 'skipped noindex', 'removed noindex'],
    ['an image', refused('unsupported-content'), 'skipped unsupported-content', 'skipped unsupported-content'],
    ['403', refused('forbidden'), 'failed forbidden', 'failed forbidden'],
    ['a soft 404', refused('soft-404'), 'failed soft-404', 'failed soft-404'],
    ["a later release's reason", refused('new-kind'), 'failed unexpected', 'failed unexpected'],
  ])('of %s ends as the table says, without a document and with one', async (_, answer, ...expected) => {
    for (const [index, stored] of [[], ['/a']].entries()) {
      const { begin, documents } = await sinkWith(...stored);
      const run = begin(['/a']);
      await run.answer('/a', answer);
      expect(await run.end()).toEqual([expected[index]]);
      expect(documents.size).toBe(
        Number(expected[index] === 'added' || (index === 1 && !expected[index].startsWith('removed'))),
      );
    }
  });

  it.each([
    ['a 304 without a document', [], { kind: 'not-modified' }, true],
    ['a 304', ['/a'], { kind: 'not-modified' }, false],
    ['a lost plan', [], { kind: 'unplanned' }, true],
    ['a permanent redirect', ['/a'], redirect('/b', true), true],
    ['a temporary redirect', [], redirect('/b', false), true],
    ['a temporary redirect from a document', ['/a'], redirect('/b', false), false],
  ])('of %s needs another request, or not', async (_, stored, answer, isAskedAgain) => {
    const { run, answer: give } = (await sinkWith(...stored)).begin(['/a']);
    await give('/a', answer);
    expect([run.state.pending, run.outbox.take().continuations.length]).toEqual(isAskedAgain ? [1, 1] : [0, 0]);
  });

  it('changes nothing when it comes again', async () => {
    const run = (await sinkWith()).begin(['/a']);
    for (const answer of [page('/a'), refused('gone')]) await run.answer('/a', answer);
    expect(await run.end()).toEqual(['added']);
  });

  it('is stored at once if it is an ordinary edit', async () => {
    const { begin, documents } = await sinkWith('/a');
    await begin(['/a', '/b']).answer('/a', edited(' More.'));
    expect(documents.get(urlOf('/a')).hash).toBe(edited(' More.').hash);
  });
});

it('holds a notice on every page of a format 1 corpus', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'pagemill-'));
  cpSync(join(import.meta.dirname, '../../../test/fixtures/corpus-v1'), folder, { recursive: true });
  const { writer, begin } = await handFedSink(await openStore(folder));
  onTestFinished(() => writer.close().finally(() => rmSync(folder, { recursive: true })));
  const urls = [...writer.manifest.values()].map(({ url }) => url);
  const { answer, end } = begin(urls);
  for (const url of urls) await answer(url, page(url, 'notice'));
  expect([urls.length > 1, await end()]).toEqual([true, urls.map(() => 'failed change-held')]);
});

describe('two runs at once, whatever their clocks say', () => {
  const YEAR_FAST = { started: '2999-01-01T00:00:00.000Z' };

  it.each([
    ['a removal', refused('gone')],
    ['a rewrite', page('/a', 'other')],
  ])('drop %s when the page has answered since', async (_, answer) => {
    const { begin, documents } = await sinkWith('/a');
    const [first, second] = [begin(['/a'], YEAR_FAST), begin(['/a'])];
    await first.answer('/a', answer);
    await second.answer('/a', page('/a'));
    expect([await first.end(), documents.get(urlOf('/a')).hash]).toEqual([['skipped superseded'], page('/a').hash]);
  });

  it('ask again when an answer may be older than the document', async () => {
    const { begin } = await sinkWith('/a');
    const [first, second] = [begin(['/a'], YEAR_FAST), begin(['/a'])];
    await second.answer('/a', edited(' Two.'));
    await first.answer('/a', edited(' One.'));
    const [job] = first.run.outbox.take().continuations;
    await first.answer('/a', edited(' Three.'), job);
    expect([job.seen, await first.end()]).toEqual([2, ['changed']]);
  });
});

describe('a run', () => {
  const PHASES = ['running', 'drained', 'interrupted', 'deadline', 'abandoned', 'cancelled'];

  it.each([
    ['shutdown', 'interrupted drained interrupted deadline abandoned cancelled'],
    ['input-lost', 'interrupted interrupted interrupted deadline abandoned cancelled'],
    ['deadline', 'deadline drained interrupted deadline abandoned cancelled'],
    ['not-resumed', 'abandoned abandoned interrupted deadline abandoned cancelled'],
    ['cancel', 'cancelled cancelled cancelled cancelled cancelled cancelled'],
  ])('goes from each phase on %s to: %s', (event, next) => {
    expect(PHASES.map((phase) => stopAfter(phase, event) ?? phase).join(' ')).toBe(next);
  });

  it.each([
    ['shutdown', []],
    ['deadline', ['changed', 'removed gone', 'skipped deadline']],
    ['cancel', Array(3).fill('skipped cancelled')],
    ['not-resumed', Array(3).fill('skipped abandoned')],
  ])('that ends on %s gives a rewrite, a removal and an unasked URL: %j', async (event, outcomes) => {
    const { run, answer, end } = (await sinkWith('/a', '/b')).begin(['/a', '/b', '/c']);
    await answer('/a', page('/a', 'other'));
    await answer('/b', refused('gone'));
    run.on(event);
    expect(await end()).toEqual(outcomes);
  });

  it('keeps held removals on record when its end is cut short and done again', async () => {
    const { begin, writer } = await sinkWith('/a', '/b', '/c', '/d', '/e');
    const { answer, end } = begin(['/a'], { kind: 'ingest', prune: true });
    await answer('/a', page('/a'));
    expect(await end()).toEqual(['unchanged', ...Array(4).fill('failed removal-held')]);
    await end();
    expect((await readSourceUrls(writer.store, 'list')).size).toBe(5);
  });

  it('is rebuilt by its log', async () => {
    const { begin, writer } = await sinkWith('/a', '/b');
    const { run, answer } = begin(['/a', '/b', '/c', '/d']);
    await answer('/a', page('/a', 'other'));
    await answer('/b', refused('gone'));
    await answer('/c', refused('forbidden'));
    const replayed = new RunState(run.settings.sources, run.scratch);
    for await (const records of readRunLog(writer.store, run.id)) for (const record of records) replayed.apply(record);
    const view = (state) => [
      state.counts(),
      [...state.pendingUrls()],
      [...state.removals.open()],
      [...state.deferrals.open()],
    ];
    expect(view(replayed)).toEqual(view(run.state));
    expect(
      view(replayed)
        .slice(1)
        .map(({ length }) => length),
    ).toEqual([1, 1, 1]);
  });
});
