import { ActiveLeases, type LeaseEnd } from '../active-leases.js';
import { needsIsolation } from '../policy.js';
import type {
  Consumer,
  Handler,
  HasUrl,
  HostJobs,
  HostLimits,
  Inbox,
  Queue,
  QueueName,
  QueueOptions,
  QueueStats,
} from '../port.js';
import { MemoryCache } from './cache.js';
import { type Admission, type Capacity, Frontier } from './frontier.js';
import { MemoryInbox } from './inbox.js';

/** `setTimeout` fires at once when it is given more than 32 bits. */
const LONGEST_SLEEP_MS = 3_600_000;

/** The queue of an embedded run. Jobs and messages are passed by reference, so nobody may change one afterwards. */
export function createMemoryQueue<Job extends HasUrl, Message>(options: QueueOptions = {}): Queue<Job, Message> {
  return new MemoryQueue(options);
}

class MemoryQueue<Job extends HasUrl, Message> implements Queue<Job, Message> {
  readonly cache = new MemoryCache();
  private readonly inboxes = new Map<string, MemoryInbox<Message>>();
  private readonly frontier = new Frontier<Job>((corpus) => this.inboxOf(corpus).isFull);
  private readonly workers = new Map<ActiveLeases<Job, Message>, QueueName>();
  private timer?: NodeJS.Timeout;
  private wakeAt = Infinity;

  constructor(private readonly options: QueueOptions) {}

  async push(corpus: string, run: string, hosts: HostJobs<Job>[]): Promise<void> {
    this.frontier.push(corpus, run, hosts, performance.now());
    this.admit();
  }

  async backlog(run: string): Promise<number> {
    return this.frontier.backlog(run);
  }

  async drop(run: string): Promise<void> {
    this.frontier.drop(run);
    this.admit();
  }

  work(concurrency: number, handle: Handler<Job, Message>, queue: QueueName = 'pages'): Consumer {
    const isStarved = (): boolean =>
      this.capacity()[queue].free === 0 && this.frontier.wantsSlot(queue, performance.now());
    const onOverdue = (): void => {
      while (isStarved() && worker.preemptOverdue());
    };
    const worker = new ActiveLeases({ concurrency, handle, onOverdue, onTrouble: this.options.onTrouble });
    this.workers.set(worker, queue);
    this.admit();
    return {
      stop: async (graceMs) => {
        await worker.stop(graceMs);
        this.workers.delete(worker);
        this.admit();
      },
    };
  }

  async reserve(host: string, limits: HostLimits): Promise<number> {
    const now = performance.now();
    return Math.ceil(this.frontier.reserve(host, limits, now) - now);
  }

  async send(corpus: string, message: Message): Promise<void> {
    this.inboxOf(corpus).add(message, false);
  }

  inbox(corpus: string): Inbox<Message> {
    return this.inboxOf(corpus).reader();
  }

  async stats(corpus: string): Promise<QueueStats> {
    const { size, bytes, sentBytes, isFull } = this.inboxOf(corpus);
    return {
      ...this.frontier.stats(corpus, performance.now()),
      inboxMessages: size,
      inboxBytes: bytes,
      inboxSentBytes: sentBytes,
      inboxFull: isFull,
    };
  }

  async close(): Promise<void> {
    await Promise.all([...this.workers.keys()].map((worker) => worker.stop(0)));
    this.workers.clear();
    clearTimeout(this.timer);
    for (const inbox of this.inboxes.values()) inbox.close();
  }

  private settle(admission: Admission<Job>, end: LeaseEnd<Job, Message>): void {
    const isWanted = this.frontier.settle(admission, end, performance.now());
    if (isWanted && end.kind === 'done') this.inboxOf(admission.from.run.corpus).add(end.message, true);
    this.admit();
  }

  private capacity(): Capacity {
    const none = (): Capacity[QueueName] => ({ slots: 0, free: 0, canIsolate: false });
    const capacity: Capacity = { pages: none(), 'browser-pages': none() };
    for (const [{ slots, free, canIsolate }, queue] of this.workers) {
      capacity[queue].slots += slots;
      capacity[queue].free += free;
      capacity[queue].canIsolate ||= canIsolate;
    }
    return capacity;
  }

  /** Fills every free slot that it can, and sets the one timer for the rest. */
  private admit(): void {
    for (;;) {
      const capacity = this.capacity();
      const admission = this.frontier.admit(performance.now(), capacity);
      if (admission) this.deliver(admission);
      else {
        this.sleepUntil(this.frontier.nextAt(capacity));
        return;
      }
    }
  }

  private deliver(admission: Admission<Job>): void {
    const { lease, from, isPreemptible } = admission;
    for (const [worker, queue] of this.workers) {
      if (queue !== from.run.queue || !(needsIsolation(lease) ? worker.canIsolate : worker.free > 0)) continue;
      void worker.start(lease, isPreemptible, (end) => this.settle(admission, end));
      return;
    }
  }

  private sleepUntil(wakeAt: number): void {
    if (wakeAt === this.wakeAt) return;
    clearTimeout(this.timer);
    this.wakeAt = wakeAt;
    if (wakeAt === Infinity) return;
    const sleepMs = Math.min(Math.max(1, Math.ceil(wakeAt - performance.now())), LONGEST_SLEEP_MS);
    this.timer = setTimeout(() => {
      this.wakeAt = Infinity;
      this.admit();
    }, sleepMs);
  }

  private inboxOf(corpus: string): MemoryInbox<Message> {
    let inbox = this.inboxes.get(corpus);
    if (!inbox) {
      inbox = new MemoryInbox(() => this.admit(), this.options.inboxBytes);
      this.inboxes.set(corpus, inbox);
    }
    return inbox;
  }
}
