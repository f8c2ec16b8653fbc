import { type Context, createContext, Script } from 'node:vm';
import { DEFAULTS } from '@pagemill/core';
import { isCharset } from './decode.js';
import { ExtractError } from './errors.js';
import type { ExtractionSettings } from './types.js';

export interface Limits {
  maxInputBytes: number;
  maxOutputBytes: number;
  extractTimeoutMs: number;
}

const DEFAULT_LIMITS: Readonly<Limits> = Object.freeze({
  maxInputBytes: DEFAULTS.maxInputBytes,
  maxOutputBytes: DEFAULTS.maxOutputBytes,
  extractTimeoutMs: DEFAULTS.extractTimeoutMs,
});

/** Timers overflow above this, and so do the page table's offsets. */
const LARGEST_LIMIT = 2 ** 31 - 1;

/** The limits that the settings ask for, with defaults filled in. Throws `invalid-limits`. */
export function limitsOf(settings: ExtractionSettings): Limits {
  const limits = { ...DEFAULT_LIMITS };
  for (const name of ['maxInputBytes', 'maxOutputBytes', 'extractTimeoutMs'] as const) {
    const value = settings[name];
    if (value === undefined) continue;
    if (!Number.isInteger(value) || value < 1 || value > LARGEST_LIMIT) {
      throw new ExtractError('invalid-limits', `${name} must be a whole number from 1 to ${LARGEST_LIMIT}`);
    }
    limits[name] = value;
  }
  const { linkDensity } = settings;
  if (linkDensity !== undefined && !(typeof linkDensity === 'number' && linkDensity >= 0 && linkDensity <= 1)) {
    throw new ExtractError('invalid-limits', 'linkDensity must be a number from 0 to 1');
  }
  const { charset } = settings;
  if (charset !== undefined && !(typeof charset === 'string' && isCharset(charset))) {
    throw new ExtractError('invalid-limits', '`charset` must name an encoding, such as windows-1252 or shift_jis');
  }
  return limits;
}

export function checkInputSize(bytes: number, { maxInputBytes }: Limits): void {
  if (bytes > maxInputBytes) {
    throw new ExtractError('input-limit', `The page is over the input limit of ${maxInputBytes} bytes`);
  }
}

export function checkOutputSize(output: string, limits: Limits): string {
  // A UTF-16 unit takes at most three bytes, so most pages need no count.
  if (output.length * 3 > limits.maxOutputBytes) checkOutputLength(Buffer.byteLength(output), limits);
  return output;
}

export function checkOutputLength(bytes: number, { maxOutputBytes }: Limits): void {
  if (bytes > maxOutputBytes) {
    throw new ExtractError('output-limit', `The content is over the output limit of ${maxOutputBytes} bytes`);
  }
}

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
