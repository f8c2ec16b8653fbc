/** What the sink tells its dashboard each second. Times are milliseconds since 1970, on the sink's clock. */
export interface Overview {
  now: number;
  corpus: string;
  access: Access;
  documents: number;
  /** Set on the last overview of a process that is ending. */
  closed: boolean;
  verdict: Verdict;
  pagesPerSecond: number;
  throughput: Throughput;
  /** This corpus's jobs. Absent while the queue can't be reached. */
  queue?: { waiting: number; leased: number };
  /** The share of the last seconds that the sink spent writing. */
  storeLoad: number;
  /** Those under way, then the latest that ended. */
  runs: RunView[];
  slowHosts: { host: string; fetchMs: number; requests: number }[];
  throttledHosts: { host: string; until: number; cause: string; down: boolean }[];
  workers: {
    id: string;
    hostname: string;
    busy: number;
    concurrency: number;
    load: number;
    pages: number;
    rssBytes: number;
  }[];
  schedules: ScheduleView[];
  /** Newest first. */
  changes: { seq: number; change: string; url: string; at: number }[];
}

/** How a user starts a run on this corpus. */
export type Access =
  /** `redis` has no password, and `hasPassword` says whether one is needed. */
  | { via: 'fleet'; redis: string; hasPassword: boolean }
  /** The server holds the corpus, so no command can write to it. */
  | { via: 'server' }
  | { via: 'command' };

/** What holds the pace back, in words. */
export interface Verdict {
  limit: 'hosts' | 'workers' | 'store' | 'queue' | 'sources' | 'schedules' | 'sink' | 'none';
  /** Whether work stands still until somebody acts. */
  stalled: boolean;
  headline: string;
  advice: string;
}

/** Outcomes in each second, from the second that begins at `from`. */
export interface Throughput {
  from: number;
  pages: number[];
  failed: number[];
}

export interface RunView {
  run: string;
  kind: string;
  schedule?: string;
  /** `running`, `complete`, or why it is incomplete. */
  state: string;
  ok: boolean;
  started: number;
  ended?: number;
  total: number;
  sealed: boolean;
  done: number;
  outcomes: Record<string, number>;
  pagesPerSecond: number;
  /** Absent when the run has ended or is not moving. */
  secondsLeft?: number;
  /** The most common first. */
  failures: { reason: string; count: number; examples: { url: string; message: string }[] }[];
  skips: Record<string, number>;
  problems: string[];
  /** Lines of its sources that held no URL. */
  malformed: number;
}

export interface ScheduleView {
  name: string;
  cron: string;
  tz: string;
  next: number;
  /** The last result, in words. */
  last?: string;
  /** When that tick was due, and its run once that has ended. */
  lastDue?: number;
  lastRun?: string;
  /** Why it keeps nothing fresh. */
  trouble?: 'no-producer' | 'failed';
  /** Ticks that started no run. */
  missed: number;
}
