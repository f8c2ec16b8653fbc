import type { Failure } from '../fetched.js';

const SHARED_BYTES = 32 * 2 ** 20;
/** The oldest bodies never wait, so the budget can't fill up with halves of bodies that all need more. */
const ALWAYS_READING = 2;
/** A server that is left waiting for this long may hang up. */
const LONG_WAIT_MS = 1000;

/** One body's part of the budget. */
export interface Share {
  /** Counts bytes as held. Returns a promise if the body must wait before it takes more. */
  take(bytes: number): Promise<void> | undefined;
  /** Marks a body that was cut off as pagemill's fault, if it was kept waiting for long. */
  excuse(cause: Failure): Failure;
  release(): void;
}

interface Holder {
  bytes: number;
  wake?: () => void;
}

/**
 * Bounds the bytes of large bodies that are in use at once: `sharedBytes`, and the oldest few bodies beyond that.
 * Bytes count from when they are read until their page is released, since a reader may keep them all.
 */
export class BodyBudget {
  /** Oldest first. */
  readonly #holders = new Set<Holder>();
  #bytes = 0;

  constructor(private readonly sharedBytes = SHARED_BYTES) {}

  open(): Share {
    const holder: Holder = { bytes: 0 };
    let isReleased = false;
    let waitedMs = 0;
    let waitingSince: number | undefined;
    const waited = (): number => waitedMs + (waitingSince === undefined ? 0 : performance.now() - waitingSince);
    return {
      take: (bytes) => {
        if (isReleased) return undefined;
        this.#holders.add(holder);
        holder.bytes += bytes;
        this.#bytes += bytes;
        if (this.#bytes < this.sharedBytes || this.#oldest().includes(holder)) return undefined;
        waitingSince ??= performance.now();
        return new Promise((resolve) => {
          holder.wake = () => {
            [waitedMs, waitingSince] = [waited(), undefined];
            resolve();
          };
        });
      },
      excuse: (cause) =>
        cause.kind === 'retry' && cause.reason === 'truncated' && waited() > LONG_WAIT_MS
          ? { ...cause, blameless: true }
          : cause,
      release: () => {
        isReleased = true;
        if (!this.#holders.delete(holder)) return;
        this.#bytes -= holder.bytes;
        holder.wake?.();
        for (const next of this.#bytes < this.sharedBytes ? this.#holders : this.#oldest()) next.wake?.();
      },
    };
  }

  #oldest(): Holder[] {
    const oldest: Holder[] = [];
    for (const holder of this.#holders) if (oldest.push(holder) === ALWAYS_READING) break;
    return oldest;
  }
}
