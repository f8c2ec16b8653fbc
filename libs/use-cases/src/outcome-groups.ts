import { REASONS, type Reason } from '@pagemill/core';
import { type Outcome, readRunLog, type Store } from '@pagemill/corpus';
import { hostOf } from '@pagemill/sources';

const MAX_HOSTS = 100;

export interface OutcomeGroup {
  outcome: Outcome;
  reason: Reason;
  count: number;
  meaning: string;
  cure?: string;
  /** The hundred with the most, in that order. */
  hosts: { host: string; count: number }[];
}

/** The outcomes of a run that have a reason, by that reason and by host. The largest group comes first. */
export async function groupOutcomes(store: Store, run: string): Promise<OutcomeGroup[]> {
  const groups = new Map<string, { outcome: Outcome; reason: Reason; count: number; byHost: Map<string, number> }>();
  for await (const records of readRunLog(store, run, 'reason')) {
    for (const record of records) {
      if (record.type !== 'outcome' || !record.reason) continue;
      const { outcome, reason, url } = record;
      const group = groups.get(`${outcome} ${reason}`) ?? { outcome, reason, count: 0, byHost: new Map() };
      groups.set(`${outcome} ${reason}`, group);
      group.count++;
      group.byHost.set(hostOf(url), (group.byHost.get(hostOf(url)) ?? 0) + 1);
    }
  }
  const largestFirst = (a: { count: number }, b: { count: number }): number => b.count - a.count;
  return [...groups.values()].sort(largestFirst).map(({ byHost, ...group }) => {
    const { meaning, cure } = REASONS[group.reason];
    const hosts = [...byHost].map(([host, count]) => ({ host, count })).sort(largestFirst);
    return { ...group, meaning, cure, hosts: hosts.slice(0, MAX_HOSTS) };
  });
}
