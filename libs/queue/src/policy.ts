import type { QueueName } from './port.js';

export const QUEUE_NAMES: readonly QueueName[] = ['pages', 'browser-pages'];

/** The figures that both adapters work by. */
export const policy = {
  /** A request holds its share of the rate for this much longer, to cover clocks that round. */
  rateMarginMs: 5,
  /** How much of a late start the next request may make up, since timers are coarser than high rates. */
  catchUpMs: 10,
  /** How long a reserved request may take to reach its server, DNS and TLS included, since nobody reports its end. */
  reservedMs: 1000,
  /** The first pause of an unreachable host. It doubles each time. */
  unreachablePauseMs: 500,
  maxFailures: 5,
  maxStrikes: 8,
  maxBackoffMs: 30_000,
  maxRetryAfterMs: 300_000,
  /** How long after its pause a host with no jobs is still remembered to be in trouble. */
  streakMemoryMs: 10_000,
  /**
   * A run takes turns among this many hosts, and opens more only when none of them is due. So a host's next turn
   * comes while its robots.txt is still at hand, and the hosts not yet reached cost no more than their URLs.
   */
  openHosts: 5_000,
  /**
   * Once a run has started this many hosts, those go first, while their connections are warm. A new host then gets the
   * slots that they can't use, and one turn in `newHostEvery`, so that large hosts hold it up for a bounded time.
   */
  startedHosts: 32,
  newHostEvery: 64,
  /** Up to this many, all of whose connections stay warm, it gets more: a host that starts late ends the run late. */
  warmHosts: 768,
  newWarmHostEvery: 4,
  /** Slow hosts, which failed to answer the last time, are sure of one slot in this many. */
  slowHostEvery: 16,
  /** They may have more while this share of all slots stays free, since each may keep its slot for a whole time-out. */
  spareShare: 0.25,
  /** A host's requests may be preempted until it has given this many answers: robots.txt and a page. */
  trialAnswers: 2,
  /** A host that was preempted is left alone for this long, to notice that the request has ended. */
  preemptedPauseMs: 500,
  /**
   * A worker runs one job that has seen this many crashes at a time, so that the next is counted against the right one.
   * The hundreds of jobs that die with any killed worker are spared that.
   */
  isolatingCrashes: 2,
  inboxBytes: 64 * 2 ** 20,
  /** Past either bound, a topic forgets its oldest entries. */
  entriesPerTopic: 50_000,
  bytesPerTopic: 64 * 2 ** 20,
  throttledHostsShown: 20,
  /** Redis looks for a corpus's own among this many. */
  throttledHostsSearched: 200,
  /** A host is still listed for this long after its pause, so that it does not drop out between two. */
  throttledLingerMs: 3000,
} as const;

export function needsIsolation({ crashes }: { crashes: number }): boolean {
  return crashes >= policy.isolatingCrashes;
}
