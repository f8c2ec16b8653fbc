/** All that the queue reads of a job. The rest is JSON that it carries unchanged. */
export interface HasUrl {
  url: string;
}

/** A worker takes jobs from one queue. A host's limits hold over both together. */
export type QueueName = 'pages' | 'browser-pages';

export interface HostLimits {
  /** Requests a second; 0 lifts the limit. */
  rate: number;
  concurrency: number;
}

/** Jobs of one run for one host. */
export interface HostJobs<Job> {
  host: string;
  limits: HostLimits;
  jobs: Job[];
  /** Ahead of the run's other jobs for this host, as a redirect's next hop is. */
  first?: boolean;
  /** Default `pages`. */
  queue?: QueueName;
}

/** Permission to make one request to a host. */
export interface Lease<Job> {
  run: string;
  job: Job;
  /** How many workers died while they held this job. */
  crashes: number;
  /** Set when the host is given up for now, to the `cause` last reported. No request may be made. */
  hostDown?: string;
}

/** What a lease taught about its host. */
export type HostSignal =
  /** No request was made, so the turn is given back. */
  | { kind: 'unused' }
  | { kind: 'answered' }
  /** Pause the whole host: for `pauseMs` if the server named it, else for `pauseMs` doubled with each strike in a row. */
  | { kind: 'throttled'; pauseMs: number; exact: boolean; strike: boolean; cause: string }
  /** No connection, no answer, or a body that did not arrive in time. */
  | { kind: 'unreachable'; cause: string };

export type Settlement<Job, Message> = {
  host: HostSignal;
  /** The host's `Crawl-delay`, which binds this run from now on. */
  crawlDelayMs?: number;
} & (
  | { kind: 'done'; message: Message }
  /** Back through the frontier; with no delay, to the front of its host's jobs. It stays in its queue unless one is named. */
  | { kind: 'again'; job: Job; afterMs: number; queue?: QueueName }
);

/** `signal` aborts when the lease is taken back, and the request must end with it: its slot is given to another. */
export type Handler<Job, Message> = (lease: Lease<Job>, signal: AbortSignal) => Promise<Settlement<Job, Message>>;

/** A corpus's messages, in the order they were sent, for its one sink. */
export interface Inbox<Message> {
  /** The next messages, waiting up to `waitMs` for the first. A new inbox starts at the oldest one not acknowledged. */
  read(max: number, waitMs: number): Promise<Message[]>;
  /** Forgets every message read so far. */
  acknowledge(): Promise<void>;
}

/** Small expiring JSON values that every process can see: plans, robots.txt files, who is alive, how runs stand. */
export interface SharedCache {
  put(topic: string, key: string, value: unknown, ttlMs: number): Promise<void>;
  get<Value>(topic: string, key: string): Promise<Value | undefined>;
  all<Value>(topic: string): Promise<Value[]>;
  delete(topic: string, key: string): Promise<void>;
}

export interface QueueStats {
  /** Jobs in the frontier, delayed retries included, over all corpora. */
  waiting: number;
  leased: number;
  hosts: number;
  /** Hosts with a job that their limits would admit right now. */
  readyHosts: number;
  /** This corpus's part of the figures above. */
  own: { waiting: number; leased: number; hosts: number };
  /** A few of this corpus's hosts that are given up, are paused or just were, or have not answered since. */
  throttled: { host: string; until: number; cause: string; down: boolean }[];
  /** This corpus's messages that are not acknowledged. */
  inboxMessages: number;
  inboxBytes: number;
  /** Those of the bytes that were sent directly, and are no job's result. */
  inboxSentBytes: number;
  /** Whether this corpus's jobs are held back because its inbox is full. */
  inboxFull: boolean;
}

export interface Consumer {
  /** Takes no more jobs, and lets those in hand finish for up to `graceMs`; the rest go back with no crash counted. */
  stop(graceMs: number): Promise<void>;
}

/** Messages are JSON values that the queue never looks into. */
export interface Queue<Job extends HasUrl, Message> {
  /** Adds jobs to the frontier. Their results go to the inbox of `corpus`. Where runs differ, a host's strictest limits hold. */
  push(corpus: string, run: string, hosts: HostJobs<Job>[]): Promise<void>;
  /** How many of a run's jobs are waiting or leased. A job leaves this count only as its message enters the inbox. */
  backlog(run: string): Promise<number>;
  /** Drops a run's jobs and all else that is held for it. Leases still out settle into nothing. */
  drop(run: string): Promise<void>;
  /** Serves hosts in turn, and a host's runs in turn, with at most `concurrency` leases at once. */
  work(concurrency: number, handle: Handler<Job, Message>, queue?: QueueName): Consumer;
  /**
   * Books a host's next turn for a request that is no job, such as for a sitemap, and resolves to the milliseconds
   * to wait before making it. It counts against the host's rate, but takes none of its slots.
   */
  reserve(host: string, limits: HostLimits): Promise<number>;
  /** Puts a message in an inbox directly. It may arrive twice, but never out of order. */
  send(corpus: string, message: Message): Promise<void>;
  inbox(corpus: string): Inbox<Message>;
  readonly cache: SharedCache;
  /** Rejects at once when the queue can't be reached, so it also serves as a health check. */
  stats(corpus: string): Promise<QueueStats>;
  close(): Promise<void>;
}

export interface QueueOptions {
  /** Hears of what the queue is waiting out or working around, in a line fit for a log. */
  onTrouble?: (message: string) => void;
  /** How many bytes of results fill a corpus's inbox. On a fleet it is the workers' setting that counts. */
  inboxBytes?: number;
}

export interface ConnectOptions extends QueueOptions {
  /** A service waits for Redis for as long as it takes. A command gives up after a minute. */
  role: 'service' | 'command';
}
