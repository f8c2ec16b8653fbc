import type { Reason } from '@pagemill/core';
import { type Change, CorpusError, type DocumentContent, readChanges, readRunLog, type Store } from '@pagemill/corpus';
import { openCorpus } from './open-corpus.js';

type ExplainedChange = Change & { reason?: Reason };

export interface ChangeDetail extends ExplainedChange {
  before?: DocumentContent;
  after?: DocumentContent;
}

/** Gives each removal among a run's changes its reason, which only the run's log has. */
export async function withReasons(store: Store, run: string, changes: Change[]): Promise<ExplainedChange[]> {
  const removed = new Set(changes.filter(({ change }) => change === 'removed').map(({ url }) => url));
  if (removed.size === 0) return changes;
  const reasons = new Map<string, Reason>();
  for await (const records of readRunLog(store, run, 'reason')) {
    for (const record of records) {
      if (record.type === 'removal') {
        for (const url of record.documents) if (removed.has(url)) reasons.set(url, record.reason);
      } else if (record.type === 'outcome' && record.reason && record.outcome !== 'failed') {
        if (removed.has(record.url)) reasons.set(record.url, record.reason);
      }
    }
  }
  return changes.map((each) => (each.change === 'removed' ? { ...each, reason: reasons.get(each.url) } : each));
}

async function findChange(store: Store, seq: number): Promise<Change> {
  for await (const [first] of readChanges(store, { since: seq - 1 })) {
    if (first.seq === seq) return first;
    break;
  }
  throw new CorpusError('no-change', `there is no change ${seq}`);
}

/** Throws `no-change`. A side that the history no longer has is absent. */
export async function readChangeDetail(store: Store, seq: number): Promise<ChangeDetail> {
  const corpus = await openCorpus(store);
  const found = await findChange(store, seq);
  const [change] = await withReasons(store, found.run, [found]);
  const before = change.change === 'added' ? undefined : await corpus.before(change);
  if (change.change === 'removed') return { ...change, before };
  const next = (await corpus.versions(change.url)).find(({ until }) => until > seq) ?? (await corpus.read(change.url));
  // Where the history has a gap, the next text that it has is a later change's.
  return { ...change, before, after: next?.hash === change.hash ? next : undefined };
}
