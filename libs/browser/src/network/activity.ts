import { within } from '../within.js';
import type { PageRequest } from './policy.js';

/** An endpoint that has answered this often, whatever the query, is being polled. */
const MOST_ANSWERS = 5;

/** One open request. */
export interface OpenRequest {
  /** It waits for pagemill, not for its server. */
  isQueued: boolean;
  readonly isPoll: boolean;
  close(): void;
}

/** Knows whether a page still waits for the network. What it asks for again and again does not count. */
export class Activity {
  readonly #open = new Set<OpenRequest>();
  readonly #answered = new Set<string>();
  readonly #answersByEndpoint = new Map<string, number>();
  #onIdle?: () => void;
  /** When an awaited request last ended. */
  lastAnswerAt: number = performance.now();

  get isBusy(): boolean {
    return [...this.#open].some(({ isPoll }) => !isPoll);
  }

  get isHeldBack(): boolean {
    return [...this.#open].some(({ isPoll, isQueued }) => isQueued && !isPoll);
  }

  get openRequests(): number {
    return this.#open.size;
  }

  open({ method, url, body, type }: PageRequest): OpenRequest {
    const endpoint = `${method} ${url.split('?')[0]}`;
    const whole = `${method} ${url} ${body ? Buffer.from(body.subarray(0, 4096)).toString('latin1') : ''}`;
    const answers = (): number => this.#answersByEndpoint.get(endpoint) ?? 0;
    const isData = type === 'XHR' || type === 'Fetch';
    const open: OpenRequest = {
      isQueued: false,
      isPoll: isData && (this.#answered.has(whole) || answers() >= MOST_ANSWERS),
      close: () => {
        this.#open.delete(open);
        this.#answered.add(whole);
        this.#answersByEndpoint.set(endpoint, answers() + 1);
        if (!open.isPoll) this.lastAnswerAt = performance.now();
        if (!this.isBusy) this.#onIdle?.();
      },
    };
    this.#open.add(open);
    return open;
  }

  async untilIdle(mostMs: number): Promise<void> {
    if (!this.isBusy) return;
    const idle = new Promise<void>((resolve) => {
      this.#onIdle = resolve;
    });
    await within(mostMs, idle);
  }
}
