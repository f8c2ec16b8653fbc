import { createHmac, randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { DEFAULTS, REASONS } from '@pagemill/core';
import {
  isUnfinished,
  isWebhookSettled,
  listRuns,
  type RunSummary,
  readRunSettings,
  readRunSummary,
  readSize,
  type Store,
  settleWebhook,
} from '@pagemill/corpus';
import { createFetcher } from '@pagemill/fetch';
import type { RunSettings } from '../messages.js';

/** The waits between attempts. */
const BACKOFF_MS = [500, 2000, 8000, 30_000];
/** A sink that starts looks this far back for runs whose end its predecessor had no time to post. */
const RUNS_RECHECKED = 20;

export interface WebhookOptions {
  allowPrivate?: boolean;
  signal?: AbortSignal;
  onProblem?(message: string): void;
}

/** Posts the end of each run that has a webhook, at least once, signed as Standard Webhooks are. */
export class Webhooks {
  readonly #posting = new Set<Promise<void>>();
  #secret = process.env.PAGEMILL_WEBHOOK_SECRET || process.env.PAGEMILL_TOKEN;

  constructor(
    private readonly store: Store,
    private readonly options: WebhookOptions,
  ) {}

  ended(summary: RunSummary): void {
    if (!isUnfinished(summary)) this.#track(this.#deliver(summary));
  }

  catchUp(): void {
    const recheck = async (): Promise<void> => {
      for (const run of (await listRuns(this.store)).slice(-RUNS_RECHECKED)) {
        const summary = await readRunSummary(this.store, run);
        if (summary) this.ended(summary);
      }
    };
    this.#track(recheck());
  }

  async settled(): Promise<void> {
    while (this.#posting.size > 0) await Promise.all(this.#posting);
  }

  #track(work: Promise<void>): void {
    const tracked = work
      .catch((error: Error) => {
        if (!this.options.signal?.aborted) this.options.onProblem?.(`a webhook was not posted: ${error.message}`);
      })
      .finally(() => this.#posting.delete(tracked));
    this.#posting.add(tracked);
  }

  async #deliver(summary: RunSummary): Promise<void> {
    const { store, options } = this;
    const { run } = summary;
    const webhook = (await readRunSettings<RunSettings>(store, run))?.webhook;
    if (!webhook || (await isWebhookSettled(store, run))) return;
    const body = JSON.stringify({
      type: 'run.ended',
      corpus: store.location,
      cursor: (await readSize(store)).seq,
      summary,
    });
    let refusal = await this.#post(new URL(webhook), run, body);
    for (const waitMs of BACKOFF_MS) {
      if (!refusal?.mayPass) break;
      await sleep(waitMs, undefined, { signal: options.signal });
      refusal = await this.#post(new URL(webhook), run, body);
    }
    options.signal?.throwIfAborted();
    if (refusal) options.onProblem?.(`the webhook of run ${run} was not delivered: ${refusal.message}`);
    await settleWebhook(store, run, refusal?.message);
  }

  async #post(url: URL, id: string, body: string): Promise<{ message: string; mayPass: boolean } | undefined> {
    const timestamp = `${Math.floor(Date.now() / 1000)}`;
    const signature = createHmac('sha256', this.#key()).update(`${id}.${timestamp}.${body}`).digest('base64');
    const headers = {
      'content-type': 'application/json',
      'user-agent': DEFAULTS.userAgent,
      'webhook-id': id,
      'webhook-timestamp': timestamp,
      'webhook-signature': `v1,${signature}`,
    };
    const { allowPrivate, signal } = this.options;
    const fetcher = createFetcher({ allowPrivate });
    const answer = await fetcher
      .relay(url, { method: 'POST', headers, body: Buffer.from(body) }, { signal, maxBytes: 2 ** 20 })
      .finally(() => fetcher.close());
    if ('reason' in answer) return { message: answer.message, mayPass: REASONS[answer.reason].retried === true };
    const { status } = answer;
    if (status < 300) return undefined;
    return { message: `${url.host} answered ${status}`, mayPass: status >= 500 || status === 408 || status === 429 };
  }

  #key(): Buffer {
    if (!this.#secret) {
      this.#secret = `whsec_${randomBytes(24).toString('base64')}`;
      this.options.onProblem?.(
        `PAGEMILL_WEBHOOK_SECRET is not set, so this process signs webhooks with ${this.#secret}`,
      );
    }
    return this.#secret.startsWith('whsec_') ? Buffer.from(this.#secret.slice(6), 'base64') : Buffer.from(this.#secret);
  }
}
