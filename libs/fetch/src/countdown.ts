const TICK_MS = 50;
/** A longer gap between ticks means that this process was too busy to read its sockets. */
const MAX_STEP_MS = 4 * TICK_MS;
const MAX_TIMER_MS = 2 ** 31 - 1;

let ticker: NodeJS.Timeout | undefined;
let running = 0;
let lastTick = 0;
let timeAtLastTick = 0;

/** A clock that leaves out the stretches in which the event loop was blocked. */
function listeningTime(): number {
  return timeAtLastTick + Math.min(performance.now() - lastTick, MAX_STEP_MS);
}

function tick(): void {
  timeAtLastTick = listeningTime();
  lastTick = performance.now();
  if (running > 0) return;
  clearInterval(ticker);
  ticker = undefined;
}

/** The time that a server has left. It runs only while pagemill waits for that server, and could hear it. */
export class Countdown {
  #leftMs: number;
  #startedAt = 0;
  #excused = 0;
  #timer?: NodeJS.Timeout;

  constructor(
    readonly totalMs: number,
    /** Replaced by whoever waits next, since the hops of a redirect share one countdown. */
    public onExpiry?: () => void,
  ) {
    this.#leftMs = totalMs;
  }

  run(): void {
    if (this.#timer) return;
    running++;
    if (!ticker) {
      tick();
      ticker = setInterval(tick, TICK_MS).unref();
    }
    this.#startedAt = listeningTime();
    const waitMs = Math.max(Math.ceil(this.#leftMs), this.#excused > 0 ? TICK_MS : 1);
    // What is being timed keeps the process alive, if it should.
    this.#timer = setTimeout(this.#check, Math.min(waitMs, MAX_TIMER_MS)).unref();
  }

  pause(): void {
    if (!this.#timer) return;
    running--;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#leftMs -= listeningTime() - this.#startedAt;
  }

  /** Leaves out the time that `waiting` takes. */
  except<Value>(waiting: Promise<Value>): Promise<Value> {
    const from = performance.now();
    this.#excused++;
    return waiting.finally(() => {
      this.#excused--;
      this.#leftMs += performance.now() - from;
    });
  }

  /** Gives the whole time again. */
  refill(): void {
    this.#leftMs = this.totalMs;
    this.#startedAt = listeningTime();
  }

  readonly #check = (): void => {
    this.pause();
    if (this.#leftMs >= 1 || this.#excused > 0) this.run();
    else this.onExpiry?.();
  };
}
