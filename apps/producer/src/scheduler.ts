import { setTimeout as sleep } from 'node:timers/promises';
import {
  type Job,
  type Message,
  missingRoles,
  peekRun,
  RunError,
  type RunRequest,
  startRun,
  warnIfNoBrowser,
  watchRun,
} from '@pagemill/pipeline';
import type { Firing, FleetQueue, Schedules, Tick } from '@pagemill/queue';
import type { Log } from '@pagemill/service';
import { endedAs, failedWith, withMissed } from './history.js';

const ADOPT_MS = 5000;

/** Turns ticks into runs, one at a time for each schedule, and records how they end. */
export class Scheduler {
  private readonly schedules: Schedules<RunRequest>;
  private readonly serving: { stop(): Promise<void> };
  private readonly stopping = new AbortController();
  private readonly followed = new Set<string>();

  constructor(
    private readonly queue: FleetQueue<Job, Message>,
    private readonly log: Log,
    private readonly allowPrivate: boolean,
  ) {
    this.schedules = queue.schedules();
    this.serving = this.schedules.serve((tick, signal) => this.fire(tick, signal));
    void this.adoptRuns();
  }

  stop(): Promise<void> {
    this.stopping.abort();
    return this.serving.stop();
  }

  private async fire(tick: Tick<RunRequest>, signal: AbortSignal): Promise<void> {
    const { queue, allowPrivate } = this;
    const { name, corpus, task } = tick.schedule;
    const log = this.log.child({ schedule: name, due: new Date(tick.due).toISOString() });
    const firing: Firing = { due: tick.due, state: 'starting', corpus };
    if (!(await this.claim(tick, firing, log))) return;
    try {
      for (const role of await missingRoles(queue, corpus))
        log.warn({ corpus }, `no ${role} is running; the run waits`);
      const onProblem = (message: string): void => log.warn(message);
      const { ticket, seeded } = await startRun(task, {
        queue,
        corpus,
        allowPrivate,
        schedule: name,
        signal,
        onProblem,
        checkBrowser: () => warnIfNoBrowser(queue, onProblem),
      });
      log.info({ ticket, ...(await seeded) }, 'tick fired');
      const running: Firing = { ...firing, state: 'running', ticket };
      await this.record(name, running);
      void this.follow(name, running);
    } catch (error) {
      if (signal.aborted) throw error;
      await this.record(name, failedWith(firing, (error as Error).message));
      log.error({ error: (error as Error).message }, 'tick failed');
    }
  }

  /** Makes this the schedule's latest firing, unless the one before is still going. */
  private async claim({ schedule, due, passed }: Tick<RunRequest>, firing: Firing, log: Log): Promise<boolean> {
    let decision = 'free' as 'free' | 'overlap' | 'fired';
    await this.schedules.amend(schedule.name, async (stored) => {
      const { last } = stored;
      // The tick has come again, because its producer died.
      if (last && last.due >= due) {
        decision = last.due === due && last.state === 'starting' ? 'free' : 'fired';
        return stored;
      }
      decision = last && (await this.isGoing(schedule.name, last)) ? 'overlap' : 'free';
      const history = passed.count
        ? withMissed(stored, { count: passed.count, due: passed.lastDue, reason: 'no-producer' })
        : stored;
      return decision === 'free'
        ? { ...history, last: firing }
        : withMissed(history, { count: 1, due, reason: 'overlap' });
    });
    if (passed.count > 0) log.warn({ missed: passed.count }, 'ticks missed, because no producer was running');
    if (decision === 'overlap') log.warn({ missed: 1 }, 'tick missed, because the previous run is still going');
    return decision === 'free';
  }

  private async isGoing(name: string, { state, due, ticket, corpus }: Firing): Promise<boolean> {
    if (state === 'starting') return this.schedules.isPending(name, due);
    if (state !== 'running' || !ticket) return false;
    const summary = await peekRun(this.queue, ticket);
    if (summary) return summary.state === 'running';
    // The sink has not heard of the run yet, or its summary expired while no producer was there to read it.
    return (await this.queue.stats(corpus)).inboxMessages > 0;
  }

  /** A run outlives the producer that started it, so every producer follows every scheduled run. */
  private async adoptRuns(): Promise<void> {
    const { signal } = this.stopping;
    while (!signal.aborted) {
      // The queue reports an outage itself.
      const schedules = await this.schedules.list().catch(() => []);
      for (const { name, last } of schedules) if (last?.state === 'running') void this.follow(name, last);
      await sleep(ADOPT_MS, undefined, { signal }).catch(() => undefined);
    }
  }

  private async follow(name: string, firing: Firing): Promise<void> {
    const { ticket, corpus } = firing;
    if (!ticket || this.followed.has(ticket)) return;
    this.followed.add(ticket);
    const { signal } = this.stopping;
    try {
      const ended = await watchRun(this.queue, { ticket, corpus }, { signal }).then(
        (summary) => endedAs(firing, summary),
        (error): Firing => {
          if (!(error instanceof RunError)) throw error;
          return { ...firing, state: 'ended', result: 'unknown: Redis no longer has its summary; see pagemill status' };
        },
      );
      this.log[ended.ok ? 'info' : 'warn']({ schedule: name, run: ended.run, result: ended.result }, 'run ended');
      await this.record(name, ended);
    } catch (error) {
      if (!signal.aborted) this.log.warn({ schedule: name, error: (error as Error).message }, 'lost sight of a run');
    } finally {
      this.followed.delete(ticket);
    }
  }

  private record(name: string, firing: Firing): Promise<void> {
    return this.schedules.amend(name, (history) =>
      history.last?.due === firing.due ? { ...history, last: firing } : history,
    );
  }
}
