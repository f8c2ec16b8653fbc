import { REASONS } from '@pagemill/core';
import type { RunSummary } from '@pagemill/corpus';
import type { WorkerNote } from '@pagemill/pipeline';
import type { QueueStats } from '@pagemill/queue';
import type { Checked } from '@pagemill/service';
import type { ScheduleView, Verdict } from '../overview.js';
import { count, refusalIn } from '../words.js';
import type { HostTrouble } from './activity.js';

export interface Fleet {
  stats: QueueStats;
  workers: WorkerNote[];
}

export interface Evidence {
  fleet: Checked<Fleet>;
  store: Checked<unknown>;
  runs: Pick<RunSummary, 'sealed'>[];
  schedules: ScheduleView[];
  pagesPerSecond: number;
  storeLoad: number;
  /** Set while most pages fail for their host's sake, which need not pause it. */
  trouble?: HostTrouble;
}

const SATURATED = 0.85;
/** Results that would take the sink longer than this to write are piling up. */
const INBOX_LAG_SECONDS = 3;
const SEVERAL_BATCHES = 1000;

const stalled = (limit: Verdict['limit'], headline: string, advice: string): Verdict => ({
  limit,
  stalled: true,
  headline,
  advice,
});
const moving = (limit: Verdict['limit'], headline: string, advice: string): Verdict => ({
  limit,
  stalled: false,
  headline,
  advice,
});

/** Looks at the stages from last to first, because a slow stage makes those before it wait too. */
export function findBottleneck({
  fleet,
  store,
  runs,
  schedules,
  pagesPerSecond,
  storeLoad,
  trouble,
}: Evidence): Verdict {
  if (!fleet.ok)
    return stalled('queue', 'Redis can’t be reached', `Work goes on when it is back. The cause: ${fleet.error}`);
  if (!store.ok)
    return stalled(
      'store',
      'The store is failing',
      `Results wait, and no page fails for it. The cause: ${store.error}`,
    );
  if (runs.length === 0) return whileIdle(schedules);

  const { stats, workers } = fleet.value;
  const { waiting, leased } = stats.own;
  // A batch counts towards the load only once it is written, so a very slow store shows by its inbox alone.
  const isSinkBusy = storeLoad > SATURATED || stats.inboxMessages > SEVERAL_BATCHES;
  if (stats.inboxFull || (isSinkBusy && stats.inboxMessages > pagesPerSecond * INBOX_LAG_SECONDS)) {
    const advice = 'More workers won’t help: move the sink closer to the store, or split the corpus.';
    return moving(
      'store',
      'The store is the bottleneck',
      `${count(stats.inboxMessages, 'result')} to write. ${advice}`,
    );
  }
  if (workers.length === 0) return stalled('workers', 'No worker is running', 'URLs wait until one starts.');

  const sum = (amountOf: (worker: WorkerNote) => number): number =>
    workers.reduce((all, one) => all + amountOf(one), 0);
  if (waiting > 0 && sum((worker) => worker.load) / workers.length > SATURATED) {
    return moving('workers', 'Workers are the bottleneck', 'They are short of CPU. Add workers, on more cores.');
  }
  if (waiting > 0 && stats.leased / sum((worker) => worker.concurrency) > SATURATED) {
    const advice = 'They have CPU to spare, but every slot waits for an answer. Raise `--concurrency`, or add workers.';
    return moving('workers', 'Workers are the bottleneck', advice);
  }
  if (waiting > 0) return whileHostsHoldBack(stats, pagesPerSecond, trouble);
  if (runs.some((run) => !run.sealed)) {
    return moving('sources', 'Waiting for URLs', 'The sources are still being read, and workers keep up with them.');
  }
  return moving(
    'none',
    'Nothing is held up',
    `No URL waits in line, and ${count(leased, 'request')} may still be answered.`,
  );
}

function whileIdle(schedules: ScheduleView[]): Verdict {
  const unserved = schedules.find(({ trouble }) => trouble === 'no-producer');
  if (unserved) {
    const advice = `The schedule ${unserved.name} does not fire without one.`;
    return stalled('schedules', 'No producer is running', advice);
  }
  const failed = schedules.find(({ trouble }) => trouble === 'failed');
  if (failed) return moving('schedules', `The schedule ${failed.name} went wrong`, `Its last tick: ${failed.last}`);
  return moving('none', 'Idle', 'No run is under way.');
}

/** A higher rate only helps where hosts answer well. */
function whileHostsHoldBack({ own, throttled }: QueueStats, pagesPerSecond: number, failing?: HostTrouble): Verdict {
  const inLine = `${count(own.waiting, 'URL')} in line for ${count(own.hosts, 'host')}.`;
  const [first] = throttled.toSorted((a, b) => a.host.localeCompare(b.host));
  const isHeldUp = first && (throttled.length * 2 >= own.hosts || pagesPerSecond === 0);
  const trouble = isHeldUp ? { host: first.host, ...refusalIn(first.cause) } : failing;
  if (trouble) {
    const { host, reason, message } = trouble;
    const headline = `${host} ${reason === 'rate-limited' ? 'asks for fewer requests' : 'is failing'}`;
    const others = throttled.length > 1 ? ' Other hosts are throttled too; see below.' : '';
    return moving('hosts', headline, `${inLine} The cause: ${message}. ${REASONS[reason].cure ?? ''}${others}`);
  }
  if (pagesPerSecond === 0) {
    const advice = 'No page for some seconds: hosts are slow, wait for a retry, or have a low rate or a Crawl-delay.';
    return moving('hosts', 'Waiting for hosts', `${inLine} ${advice}`);
  }
  const but = throttled.length > 0 ? ', but not for the throttled hosts below' : '';
  const advice = `More workers won’t help. Where a site allows it, raise \`--host-rate\` and \`--host-concurrency\`${but}.`;
  return moving('hosts', 'Host limits are the bottleneck', `${inLine} ${advice}`);
}
