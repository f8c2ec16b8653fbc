import pLimit, { type LimitFunction } from 'p-limit';
import type { HostTurns } from '../renderer.js';
import { within } from '../within.js';

/** A request that stays open this long may be a long poll, which would keep the page from all else. */
const LONG_POLL_MS = 2000;

/** The line in which a page's requests to its own host wait for their turns. */
export class HostLine {
  readonly #limit: LimitFunction;
  #hasLongPoll = false;

  constructor(
    private readonly turns: HostTurns,
    private readonly signal: AbortSignal,
  ) {
    this.#limit = pLimit(turns.atOnce);
  }

  /** Rejects if the page ends first. `send` must not reject. */
  inTurn<Answer>(url: string, send: () => Promise<Answer>): Promise<Answer> {
    return new Promise((resolve, reject) => {
      this.#limit(async () => {
        this.signal.throwIfAborted();
        await this.turns.waitForTurn?.(url, this.signal);
        const answer = send();
        resolve(answer);
        await this.#holdPlace(answer);
      }).catch(reject);
    });
  }

  /** One overdue request at a time gives up its place, and stays open beside the line. */
  async #holdPlace(answer: Promise<unknown>): Promise<void> {
    const ended = answer.then(() => true);
    while (!(await within(LONG_POLL_MS, ended))) {
      if (this.#hasLongPoll) continue;
      this.#hasLongPoll = true;
      void ended.then(() => {
        this.#hasLongPoll = false;
      });
      return;
    }
  }
}
