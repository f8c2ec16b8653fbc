import type { RunSummary } from '@pagemill/corpus';
import type { Access, Overview } from '../overview.js';
import { viewRun } from '../view-run.js';
import { findBottleneck } from './bottleneck.js';
import type { Readings } from './readings.js';

const SHOWN_PROBLEMS = 3;

export interface CorpusState {
  corpus: string;
  access: Access;
  documents: number;
  running: RunSummary[];
}

/** `readState` is called after the slow questions, so that its figures are of the same moment as the history. */
export async function takeOverview(readings: Readings, readState: () => CorpusState): Promise<Overview> {
  const { activity, history } = readings;
  const [fleet, store, listed] = await Promise.all([readings.fleet(), readings.store(), readings.schedules()]);
  const schedules = listed.ok ? listed.value : [];
  const now = Date.now();
  const { running, ...state } = readState();
  const ended = history.ended.filter(({ run }) => !running.some((resumed) => resumed.run === run));
  const pagesPerSecond = running.length > 0 ? activity.pagesPerSecond(now) : 0;
  const storeLoad = activity.storeLoad(now);
  const { stats, workers = [] } = fleet.ok ? fleet.value : {};
  const trouble = activity.prevailingTrouble(now);
  const verdict = findBottleneck({ fleet, store, runs: running, schedules, pagesPerSecond, storeLoad, trouble });
  const paceOf = ({ run, started }: RunSummary): number =>
    verdict.stalled ? 0 : activity.pagesPerSecondOf(run, Date.parse(started), now);
  const runs = [...running.map((run) => viewRun(run, paceOf(run))), ...ended.map((run) => viewRun(run))];
  return {
    now,
    ...state,
    closed: false,
    verdict,
    pagesPerSecond,
    throughput: activity.throughput(now),
    queue: stats && { waiting: stats.own.waiting, leased: stats.own.leased },
    storeLoad,
    runs: runs.map((run) => ({ ...run, problems: run.problems.slice(0, SHOWN_PROBLEMS) })),
    slowHosts: activity.slowHosts(now),
    throttledHosts: stats?.throttled ?? [],
    workers: workers.toSorted((a, b) => a.started.localeCompare(b.started)),
    schedules,
    changes: activity.changes(),
  };
}
