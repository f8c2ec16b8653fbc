import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { OUTCOMES, type RunSummary } from '@pagemill/corpus';
import { type Job, listWorkers, type Message, type PipelineQueue } from '@pagemill/pipeline';
import { connectQueue } from '@pagemill/queue';
import { withRedis } from '../test/support/audit.js';
import { type Started, scratchFolder, start, until } from '../test/support/cli.js';
import { indexFilesIn } from '../test/support/index-damage.js';
import { startMinio, startRedis, type TestMinio, type TestRedis } from '../test/support/services.js';
import { anonymousMbOf } from './rig/measured.js';

/** Longer than a dead worker takes to be noticed. */
const TIDY_MS = 12_000;
const SINK_START_MS = 600_000;

/** Redis, MinIO, two workers, a sink and a waiting `enqueue`, each of which can be broken and comes back. */
export class SoakFleet {
  readonly memory = { workerPeak: 0, redisPeak: 0, survivor: [] as number[], sinks: [] as number[] };
  /** The last words of each process that ended without being told to. */
  readonly surprises: string[] = [];
  /** How often Redis came back without a write that it had confirmed. */
  redisLosses = 0;
  hasEnded = false;
  private readonly dismissed = new Set<Started>();
  private readonly sampler = setInterval(() => this.sampleMemory().catch(() => undefined), 1500);
  /** One worker lives through the whole soak, so that a leak has time to show. */
  private readonly survivor: Started;
  private readonly cache = scratchFolder();
  private survivorId?: string;
  private worker?: Started;
  private sink: Started;
  private enqueue: Started;

  private constructor(
    readonly redis: TestRedis,
    private readonly minio: TestMinio,
    private readonly queue: PipelineQueue,
    readonly to: string,
    private readonly list: string,
    private readonly env: Record<string, string>,
  ) {
    this.survivor = this.startWorker();
    this.sink = this.startSink();
    this.enqueue = this.startEnqueue();
  }

  static async start(list: string, env: Record<string, string>, inFolder = false): Promise<SoakFleet> {
    const [redis, minio] = await Promise.all([startRedis(), startMinio()]);
    Object.assign(process.env, minio.env);
    const queue = await connectQueue<Job, Message>(redis.url, { role: 'service' });
    const to = inFolder ? join(scratchFolder(), 'soak') : `s3://${await minio.createBucket()}/soak`;
    const fleet = new SoakFleet(redis, minio, queue, to, list, env);
    fleet.survivorId = await until(async () => (await listWorkers(queue))[0]?.id);
    fleet.worker = fleet.startWorker();
    await fleet.sink.logged(/sink ready/);
    return fleet;
  }

  /** The share of the URLs that have an outcome, by the sink's last word. */
  async progress(): Promise<number> {
    const summaries = (await this.queue.cache.all<RunSummary>('runs')).filter(({ sealed }) => sealed);
    return Math.max(0, ...summaries.map((run) => OUTCOMES.reduce((sum, outcome) => sum + run[outcome], 0) / run.total));
  }

  async replaceWorker(signal: NodeJS.Signals): Promise<void> {
    if (this.worker) await this.dismiss(this.worker, signal);
    this.worker = this.startWorker();
    await this.worker.logged(/worker ready/);
  }

  async replaceSink(signal: NodeJS.Signals, damage?: (indexFile: string) => void): Promise<void> {
    await this.dismiss(this.sink, signal);
    if (damage) indexFilesIn(this.to.startsWith('s3:') ? this.cache : join(this.to, '.pagemill-index')).forEach(damage);
    this.sink = this.startSink();
    const { output } = this.sink;
    await until(
      () => output.stderr.includes('sink ready'),
      () => output.stderr,
      SINK_START_MS,
    );
  }

  async replaceEnqueue(): Promise<void> {
    await this.dismiss(this.enqueue, 'SIGKILL');
    this.enqueue = this.startEnqueue();
  }

  /** One of the two must give way. It may be the first, if an outage has let its claim run out. */
  async startSecondSink(): Promise<void> {
    const rivals = [this.sink, this.startSink()];
    for (const rival of rivals) this.dismissed.add(rival);
    const loser = await Promise.race(rivals.map((rival) => rival.finished.then(() => rival)));
    if (!/another writer/.test(loser.output.stderr)) this.surprises.push(loser.output.stderr.slice(-500));
    this.sink = rivals[0] === loser ? rivals[1] : rivals[0];
    this.dismissed.delete(this.sink);
  }

  async crashRedis(): Promise<void> {
    const marker = Date.now();
    await this.queue.cache.put('soak', 'marker', marker, 600_000);
    await this.redis.restart();
    if ((await this.queue.cache.get('soak', 'marker')) !== marker) this.redisLosses++;
  }

  async cutStore(ms: number): Promise<void> {
    await this.minio.kill();
    await sleep(ms);
    await this.minio.restart();
  }

  /** Waits for the run's end, then stops every process as an operator would. */
  async finish(deadline: number): Promise<RunSummary> {
    await until(
      () => this.hasEnded,
      () => `the run; the sink said:\n${this.sink.output.stderr.slice(-2000)}`,
      deadline - Date.now(),
    );
    clearInterval(this.sampler);
    const { stdout, stderr } = this.enqueue.output;
    if (!stdout) throw new Error(`enqueue failed: ${stderr}`);
    await sleep(TIDY_MS);
    await Promise.all([this.survivor, this.worker, this.sink].map((each) => each && this.dismiss(each, 'SIGTERM')));
    return JSON.parse(stdout);
  }

  async close(): Promise<void> {
    clearInterval(this.sampler);
    await this.queue.close();
    await Promise.all([this.redis.stop(), this.minio.stop()]);
  }

  private startWorker(): Started {
    return this.startService(['worker', '--allow-private']);
  }

  private startSink(): Started {
    return this.startService(['sink', '--to', this.to, '--port', '0'], {
      NODE_OPTIONS: '--max-old-space-size=128',
      PAGEMILL_CACHE: this.cache,
    });
  }

  private startService(args: string[], env = {}): Started {
    const service = start([...args, '--redis', this.redis.url], { env: { ...this.env, ...env } });
    void service.finished.then(({ stderr }) => {
      if (!this.dismissed.has(service)) this.surprises.push(`${args[0]}: ${stderr.slice(-500)}`);
    });
    return service;
  }

  private startEnqueue(): Started {
    const enqueue = start(['enqueue', this.list, '--to', this.to, '--wait', '--json', '--redis', this.redis.url]);
    void enqueue.finished.then(({ stderr }) => {
      if (this.dismissed.has(enqueue)) return;
      // A command that starts while Redis is down says so and exits, as it should.
      if (/cannot reach Redis/.test(stderr)) this.enqueue = this.startEnqueue();
      else this.hasEnded = true;
    });
    return enqueue;
  }

  private async dismiss(process: Started, signal: NodeJS.Signals): Promise<void> {
    this.dismissed.add(process);
    await process.kill(signal);
  }

  private async sampleMemory(): Promise<void> {
    const { memory } = this;
    memory.sinks.push(anonymousMbOf(this.sink.child.pid) * 2 ** 20);
    for (const { id, rssBytes } of await listWorkers(this.queue)) {
      memory.workerPeak = Math.max(memory.workerPeak, rssBytes);
      if (id === this.survivorId) memory.survivor.push(rssBytes);
    }
    const info = await withRedis(this.redis.url, (client) => client.info('memory'));
    memory.redisPeak = Math.max(memory.redisPeak, Number(/^used_memory:(\d+)/m.exec(info)?.[1]));
  }
}
