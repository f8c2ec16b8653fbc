import { type Context, createContext, Script } from 'node:vm';
import { ExtractError } from './errors.js';
import type { Limits } from './limits.js';

let guard: { script: Script; context: Context } | undefined;

/** The time limit of one extraction. */
export class Deadline {
  private end: number;
  private pausedAt: number | undefined;

  constructor(private readonly limits: Limits) {
    this.end = performance.now() + limits.extractTimeoutMs;
  }

  /** Stops the clock, while the page's next bytes are awaited. */
  pause(): void {
    this.pausedAt = performance.now();
  }

  resume(): void {
    if (this.pausedAt !== undefined) this.end += performance.now() - this.pausedAt;
    this.pausedAt = undefined;
  }

  get remainingMs(): number {
    return Math.max(1, Math.ceil(this.end - performance.now()));
  }

  error(): ExtractError {
    const { extractTimeoutMs } = this.limits;
    return new ExtractError('input-limit', `The page took over the time limit of ${extractTimeoutMs} ms to extract`);
  }

  get hasPassed(): boolean {
    return performance.now() > this.end;
  }

  /**
   * Runs synchronous work and stops it wherever it is when time is up. That takes a watchdog thread, so it is for work
   * that may run long. Load packages first: one that is stopped halfway stays broken.
   */
  enforce<Value>(work: () => Value): Value {
    guard ??= { script: new Script('work()'), context: createContext({}) };
    guard.context.work = work;
    try {
      return guard.script.runInContext(guard.context, { timeout: this.remainingMs, displayErrors: false });
    } catch (error) {
      throw (error as { code?: string }).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? this.error() : error;
    } finally {
      guard.context.work = undefined;
    }
  }
}
