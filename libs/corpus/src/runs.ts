import { collect, readAhead } from './concurrency.js';
import { digestOf } from './digest.js';
import { Damage, orDamage } from './errors.js';
import { firstKey } from './format.js';
import { linesWith, parseLines, readJson, toJson, toLines } from './json.js';
import { numberOf, padded, RUN_ORDER, RUNS, runFolder } from './layout.js';
import type { Store } from './port.js';
import type { RunRecord, RunSummary } from './records.js';
import type { Writer } from './writer-port.js';

/** So many of the latest runs are kept however old they are, and searched for a URL's last outcome. */
export const RUNS_KEPT = 100;
const RUNS_EXPIRED_AT_ONCE = 100;

export const settingsKey = (run: string): string => `${runFolder(run)}settings.json`;
export const summaryKey = (run: string): string => `${runFolder(run)}summary.json`;
export const logFolder = (run: string): string => `${runFolder(run)}log/`;
export const logKey = (run: string, batch: number): string => `${logFolder(run)}${padded(batch)}.jsonl`;
const deferredFolder = (run: string): string => `${runFolder(run)}deferred/`;
const deferredKey = (run: string, url: string): string => `${deferredFolder(run)}${digestOf(url)}.json`;
const webhookKey = (run: string): string => `${runFolder(run)}webhook.json`;
const cancelKey = (run: string): string => `${runFolder(run)}cancel.json`;

export function isUnfinished(summary: RunSummary): boolean {
  return summary.state === 'running' || summary.stopped === 'interrupted';
}

/** In the order that they began, which their first batches give: an id only tells what some clock said. */
export async function listRuns(store: Store): Promise<string[]> {
  const [ids, saved] = await Promise.all([store.folders(RUNS), orDamage(readJson<string[]>(store, RUN_ORDER))]);
  const unplaced = new Set(ids);
  const placed = (Array.isArray(saved) ? saved : []).filter((run) => unplaced.delete(run));
  const place = async (run: string): Promise<{ run: string; batch: number }> => ({
    run,
    batch: numberOf((await firstKey(store, logFolder(run))) ?? '') || 0,
  });
  const later = (await collect(readAhead(unplaced, place))).sort((a, b) => a.batch - b.batch);
  return [...placed, ...later.map(({ run }) => run)];
}

/** Puts a new run last in the order that spares `listRuns` a look into each run's log. */
export async function saveRunOrder(writer: Writer, run: string): Promise<void> {
  writer.saveFile(RUN_ORDER, toLines([[...(await listRuns(writer.store)), run]]));
}

/** Deletes the finished runs that ended before `cutoff` and are not among the latest. */
export async function expireRuns(writer: Pick<Writer, 'store' | 'deleteFolder'>, cutoff: number): Promise<void> {
  const oldest = (await listRuns(writer.store)).slice(0, -RUNS_KEPT).slice(0, RUNS_EXPIRED_AT_ONCE);
  for (const run of oldest) {
    const summary = await orDamage(readRunSummary(writer.store, run));
    if (summary && !(summary instanceof Damage)) {
      const ended = Date.parse(summary.ended ?? summary.started);
      // One that a fast clock dated must not hold up the rest.
      if (isUnfinished(summary) || ended > Date.now()) continue;
      if (ended > cutoff) return;
    }
    writer.deleteFolder(runFolder(run));
  }
}

export async function readRunSettings<T>(store: Store, run: string): Promise<T | undefined> {
  const settings = await readJson<T & { sources?: { borrowed?: boolean; firstPageOnly?: boolean }[] }>(
    store,
    settingsKey(run),
  );
  // As release 0.1.0 named it.
  for (const source of settings?.sources ?? []) if (source.borrowed) source.firstPageOnly = true;
  return settings;
}

export function readRunSummary(store: Store, run: string): Promise<RunSummary | undefined> {
  return readJson(store, summaryKey(run));
}

/** In order, a batch at a time. With `mentioning`, records that lack that string as a value are not even parsed. */
export function readRunLog(
  store: Store,
  run: string,
  mentioning?: string,
  isWanted?: (batch: number) => boolean,
): AsyncIterable<RunRecord[]> {
  const read = async (key: string): Promise<RunRecord[]> => {
    const content = (await store.get(key)) ?? Buffer.of();
    return parseLines(store, key, mentioning === undefined ? content : linesWith(content, JSON.stringify(mentioning)));
  };
  async function* keys(): AsyncGenerator<string> {
    for await (const key of store.list(logFolder(run))) if (isWanted?.(numberOf(key)) ?? true) yield key;
  }
  return readAhead(keys(), read, store.local ? 1 : 6);
}

/** Keeps a page that waits for its run's end out of the sink's memory, and out of the run's lasting log. */
export function saveDeferredPage(writer: Writer, run: string, url: string, page: object): void {
  writer.saveFile(deferredKey(run, url), toLines([page]));
}

export function readDeferredPage<T>(store: Store, run: string, url: string): Promise<T | undefined> {
  return readJson(store, deferredKey(run, url));
}

export function deleteDeferredPages(writer: Writer, run: string): void {
  writer.deleteFolder(deferredFolder(run));
}

/** It needs no claim. The run's sink looks for it. */
export async function requestCancel(store: Store, run: string): Promise<void> {
  await store.put(cancelKey(run), toJson({ at: new Date().toISOString() }));
  await store.flush?.();
}

export async function isCancelRequested(store: Store, run: string): Promise<boolean> {
  return (await store.get(cancelKey(run))) !== undefined;
}

/** Notes that a run's webhook was delivered, or given up for `failure`. It needs no claim either. */
export async function settleWebhook(store: Store, run: string, failure?: string): Promise<void> {
  await store.put(webhookKey(run), toJson({ at: new Date().toISOString(), failure }));
  await store.flush?.();
}

export async function isWebhookSettled(store: Store, run: string): Promise<boolean> {
  return (await store.get(webhookKey(run))) !== undefined;
}
