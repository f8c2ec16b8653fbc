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
  #timer?: NodeJS.Timeout;
  /** Set by whoever is waiting now, since the hops of a redirect share one countdown. */
  onExpiry?: () => void;

  constructor(readonly totalMs: number) {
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
    this.#timer = setTimeout(this.#check, Math.min(Math.max(Math.ceil(this.#leftMs), 1), MAX_TIMER_MS));
  }

  pause(): void {
    if (!this.#timer) return;
    running--;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#leftMs -= listeningTime() - this.#startedAt;
  }

  /** Gives the whole time again. */
  refill(): void {
    this.#leftMs = this.totalMs;
    this.#startedAt = listeningTime();
  }

  readonly #check = (): void => {
    this.pause();
    if (this.#leftMs >= 1) this.run();
    else this.onExpiry?.();
  };
}
