import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { readSourceUrls } from '../../../test/support/listing.js';
import { readChanges } from '../src/change-log.js';
import { collect } from '../src/concurrency.js';
import {
  CorpusError,
  hasLiveWriter,
  isCancelRequested,
  listRuns,
  memoryStore,
  readExclusions,
  readRunLog,
  readRunSettings,
  readSources,
  requestCancel,
  type Store,
  type Writer,
} from '../src/index.js';
import { thisProcess } from '../src/write/process-identity.js';
import {
  AT,
  type Call,
  contentsOf,
  entriesOf,
  intercept,
  list,
  open,
  put,
  summaryOf,
  urlOf,
  write,
} from './support.js';

const isWrite = ({ method }: Call) => method !== 'get' && method !== 'list';
const claimKey = 'claims/000000000900.json';
const plantClaim = (store: Store, holder: object) =>
  store.put(claimKey, JSON.stringify({ ...thisProcess(), token: 't', renewed: new Date().toISOString(), ...holder }));

/** What a new writer and the readers see, apart from the times. */
async function stateOf(store: Store) {
  await store.put(claimKey, '{}');
  const writer = await open(store);
  const state = {
    manifest: entriesOf(writer),
    unfinished: writer.unfinishedRuns(),
    documents: await contentsOf(store, 'docs/'),
    changes: (await collect(readChanges(store))).flat().map(({ at: _, ...change }) => change),
    log: (await collect(readRunLog(store, 'run-1'))).flat(),
    sources: await readSources(store),
    urls: [await readSourceUrls(store, 'list'), await readSourceUrls(store, 'old')],
    exclusions: await readExclusions(store),
  };
  await writer.close();
  return state;
}

const BATCHES: ((writer: Writer) => Promise<void>)[] = [
  async (writer) => {
    for (const name of ['a', 'b', 'c']) put(writer, name, `first ${name}`);
    writer.saveRunSummary(summaryOf('run-1', { state: 'running' }));
    for (const name of ['list', 'old']) {
      writer.saveSource({ name, location: '-', options: {} });
      await list(writer, name, new Map([[urlOf('a'), 0]]));
    }
    writer.log('run-1', { type: 'found', source: 0, urls: [urlOf('a')] });
  },
  async (writer) => {
    put(writer, 'a', 'second a');
    writer.remove(urlOf('b'), 'run-1');
    writer.touch(urlOf('c'), { checked: '2026-02-02T00:00:00.000Z', etag: '"2"' });
    await list(writer, 'list', new Map([[urlOf('c'), 2]]));
    writer.deleteSource('old');
    writer.saveExclusions({ urls: [urlOf('b')], hosts: [] });
    writer.log('run-1', { type: 'sealed' });
  },
  async (writer) => {
    put(writer, 'b', 'back');
    put(writer, 'd', 'brief');
    writer.remove(urlOf('d'), 'run-1');
    writer.saveRunSummary(summaryOf('run-1'));
  },
];

async function play(store: Store, count: number, options = {}, onCommit = () => {}) {
  const writer = await open(store, options);
  try {
    for (const [index, stage] of BATCHES.slice(0, count).entries()) {
      await stage(writer);
      await writer.commit();
      onCommit();
      if (index === 0) await writer.snapshot();
    }
  } finally {
    await writer.close();
  }
}

async function stateAfter(count: number) {
  const store = memoryStore();
  await play(store, count);
  return stateOf(store);
}

function dyingAfter(store: Store, writes: number) {
  let left = writes;
  const dying = intercept(store, async (call, proceed) => {
    if (left < 0 || (isWrite(call) && --left < 0)) throw new Error('killed');
    return proceed();
  });
  return { dying, hasDied: () => left < 0 };
}

afterEach(() => vi.useRealTimers());

describe('a batch', () => {
  it('holds all that was staged', async () => {
    expect(await stateAfter(2)).toMatchObject({
      manifest: { [urlOf('a')]: { seq: 4 }, [urlOf('c')]: { seq: 3, etag: '"2"' } },
      unfinished: ['run-1'],
      log: [{ type: 'found' }, { type: 'sealed' }],
      sources: [{ name: 'list' }],
      urls: [new Map([[urlOf('c'), 2]]), new Map()],
      exclusions: { urls: [urlOf('b')] },
    });
  });

  it('is all there or not at all after a crash at any write, and another while recovering', async () => {
    const states = await Promise.all([0, 1, 2, 3].map(stateAfter));
    let redone = 0;
    for (let writes = 0, died = true; died; writes++) {
      for (const recoveryWrites of [0, 3, 6, 9]) {
        const store = memoryStore();
        const { dying, hasDied } = dyingAfter(store, writes);
        let committed = 0;
        await play(dying, 3, {}, () => committed++).catch(() => {});
        died = hasDied();
        if (await store.get('pagemill.json')) {
          await store.put('claims/000000000500.json', '{}');
          await play(dyingAfter(store, recoveryWrites).dying, 0).catch(() => {});
        } else await write(store, {});
        const state = await stateOf(store);
        const wasRedone = state.changes.length > states[committed].changes.length;
        if (wasRedone) redone++;
        expect(state, `after ${writes} writes`).toEqual(states[committed + Number(wasRedone)]);
      }
    }
    expect(redone).toBeGreaterThan(50);
  });

  it('survives the loss of the answer to each write', async () => {
    const store = memoryStore();
    const seen = new Set<string>();
    const lossy = intercept(store, async (call, proceed) => {
      const result = await proceed();
      // The SDK sends a claim's create again by itself.
      if (call.key.startsWith('claims/')) return call.method === 'create' ? proceed() : result;
      if (!isWrite(call) || call.key === 'pagemill.json' || seen.has(call.method + call.key)) return result;
      seen.add(call.method + call.key);
      throw new Error('socket hang up');
    });
    await play(lossy, 3, { patienceMs: 5000 });
    expect(await stateOf(store)).toEqual(await stateAfter(3));
  });

  it('waits out a full disk, and tells when the trouble starts and ends', async () => {
    let isFull = true;
    const store = intercept(memoryStore(), async ({ key }, proceed) => {
      if (isFull && key.startsWith('docs/')) throw new CorpusError('disk-full', 'full');
      return proceed();
    });
    const told: unknown[] = [];
    const onTrouble = (error?: Error) => {
      told.push(error?.message);
      setTimeout(() => {
        isFull = false;
      }, 100);
    };
    await play(store, 1, { patienceMs: 30_000, onTrouble });
    expect(told).toEqual(['full', undefined]);
    expect(await stateOf(store)).toEqual(await stateAfter(1));
  });

  it('leaves the writer useless once it gave up, so that nothing half done is snapshotted', async () => {
    const store = memoryStore();
    const failing = intercept(store, (call, proceed) =>
      call.key === 'journal/000000000001' ? Promise.reject(new Error('down')) : proceed(),
    );
    const writer = await open(failing, { patienceMs: 60 });
    put(writer, 'a', 'one');
    await expect(writer.commit()).rejects.toThrow('down');
    await expect(writer.commit()).rejects.toThrow('down');
    await writer.close();
    expect((await stateOf(store)).manifest).toEqual({});
  });

  it('leaves no page text outside its document', async () => {
    const store = memoryStore();
    const writer = await open(store);
    put(writer, 'a', 'secret');
    await writer.commit();
    const holders = Object.entries(await contentsOf(store)).filter(([, content]) => content.includes('secret'));
    expect(holders.map(([key]) => key)).toEqual([writer.manifest.get(urlOf('a'))?.key]);
    await writer.close();
  });

  it('is dropped by close, and kept out of a snapshot, until it is committed', async () => {
    const store = memoryStore();
    const writer = await open(store);
    await BATCHES[0](writer);
    await writer.commit();
    await BATCHES[1](writer);
    await writer.snapshot();
    await writer.close();
    expect(await stateOf(store)).toEqual(await stateAfter(1));
  });
});

describe('opening a corpus', () => {
  it('costs the same however long its history', async () => {
    const callsAfter = async (batches: number) => {
      const store = memoryStore();
      for (let batch = 0; batch < batches; batch++) await write(store, { a: `version ${batch}` });
      let calls = 0;
      const counting = intercept(store, async (_, proceed) => {
        const result = await proceed();
        calls += 1 + (Array.isArray(result) ? result.length : 0);
        return result;
      });
      await play(counting, 0);
      return calls;
    };
    expect(await callsAfter(60)).toBe(await callsAfter(2));
  });

  it.each(['head.json', '.jsonl'])('rebuilds a manifest whose %s is lost, and goes on with a run', async (ending) => {
    const store = memoryStore();
    await play(store, 2);
    for (const key of await collect(store.list('manifest/'))) if (key.endsWith(ending)) await store.delete(key);
    const writer = await open(store);
    expect(Object.keys(entriesOf(writer)).sort()).toEqual([urlOf('a'), urlOf('c')]);
    expect(writer.unfinishedRuns()).toEqual(['run-1']);
    writer.log('run-1', { type: 'outcome', url: urlOf('a'), outcome: 'unchanged', at: AT });
    await writer.commit();
    await writer.close();
    expect((await stateOf(store)).log.map(({ type }) => type)).toEqual(['found', 'sealed', 'outcome']);
  });
});

describe('a claim', () => {
  it('is taken at once from a dead process, or one whose pid was reused', async () => {
    const child = spawn(process.execPath, ['-e', '']);
    await once(child, 'exit');
    const reused = process.platform === 'linux' ? [{ started: '1' }] : [];
    for (const holder of [{ pid: child.pid }, ...reused]) {
      const store = memoryStore();
      await write(store, {});
      await plantClaim(store, holder);
      expect(await hasLiveWriter(store)).toBe(false);
      const writer = await open(store, { signal: AbortSignal.abort() });
      expect(await hasLiveWriter(store)).toBe(true);
      await writer.close();
      expect(await hasLiveWriter(store)).toBe(false);
    }
  });

  it('of another container with the same pid holds while it is renewed, and is taken when it stands still', async () => {
    const store = memoryStore();
    await write(store, {});
    const renew = () => plantClaim(store, { pidSpace: 'elsewhere', started: '1' });
    await renew();
    const timer = setInterval(renew, 20);
    await expect(open(store, { leaseMs: 2000 })).rejects.toMatchObject({ code: 'locked' });
    clearInterval(timer);
    await expect(open(store, { signal: AbortSignal.abort() })).rejects.toMatchObject({ code: 'locked' });
    await (await open(store, { leaseMs: 100 })).close();
  });

  it('goes to one of several writers that start together', async () => {
    const store = memoryStore();
    const results = await Promise.allSettled([open(store), open(store), open(store)]);
    expect(results.flatMap((result) => (result.status === 'rejected' ? result.reason.code : []))).toEqual([
      'locked',
      'locked',
    ]);
    for (const result of results) if (result.status === 'fulfilled') await result.value.close();
  });

  it('fences a writer that was paused after any step of a commit', async () => {
    vi.useFakeTimers({ toFake: ['Date'] });
    for (let step = 0, wasPaused = true; wasPaused; step++) {
      const store = memoryStore();
      await write(store, { a: 'first' });
      let left = Infinity;
      let successor: Record<string, string> | undefined;
      const lasting = async () => ({
        ...(await contentsOf(store, 'docs/')),
        ...(await contentsOf(store, 'manifest/')),
      });
      const pausing = intercept(store, async (_, proceed) => {
        const result = await proceed();
        if (left-- === 0) {
          vi.setSystemTime(Date.now() + 48 * 3_600_000);
          await write(store, { a: 'successor' });
          successor = await lasting();
        }
        return result;
      });
      const paused = await open(pausing);
      left = step;
      put(paused, 'a', 'paused');
      await paused.commit().catch(() => {});
      wasPaused = successor !== undefined;
      left = Infinity;
      if (wasPaused) {
        put(paused, 'a', 'paused again');
        await expect(paused.commit()).rejects.toMatchObject({ code: 'fenced' });
      } else expect(step).toBeGreaterThan(4);
      await paused.close();
      if (wasPaused) expect(await lasting()).toEqual(successor);
    }
  });
});

describe('runs and sources', () => {
  it('are listed in order, with their settings and cancel marks', async () => {
    const store = memoryStore();
    const writer = await open(store);
    for (const run of ['r2', 'r1']) writer.saveRunSettings(run, { run });
    await writer.commit();
    await writer.close();
    await requestCancel(store, 'r2');
    expect(await listRuns(store)).toEqual(['r1', 'r2']);
    expect(await readRunSettings(store, 'r1')).toEqual({ run: 'r1' });
    expect(await readRunSettings(store, '../r1')).toBeUndefined();
    expect([await isCancelRequested(store, 'r1'), await isCancelRequested(store, 'r2')]).toEqual([false, true]);
  });

  it('keep more URLs than one file holds, and only their latest list', async () => {
    const store = memoryStore();
    const writer = await open(store);
    const urls = new Map(Array.from({ length: 45_000 }, (_, index) => [urlOf(`${index}`), index % 3]));
    await list(writer, '../a name', urls);
    await writer.commit();
    expect([...(await readSourceUrls(store, '../a name'))].join()).toBe([...urls].join());
    writer.deleteSource('../a name');
    await list(writer, '../a name', new Map([[urlOf('a'), 0]]));
    await writer.commit();
    await writer.close();
    expect((await readSourceUrls(store, '../a name')).size).toBe(1);
    expect(await collect(store.list('sources/'))).toHaveLength(2);
  });
});
