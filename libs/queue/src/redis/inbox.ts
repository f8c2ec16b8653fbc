import type { Redis } from 'ioredis';
import type { Inbox } from '../port.js';
import type { Connection } from './connection.js';
import { inboxKey } from './keys.js';

/** A longer wait is made of several, so that a dead link is noticed. */
const LONGEST_BLOCK_MS = 5000;
const START = '0-0';

export class RedisInbox<Message> implements Inbox<Message> {
  private client?: Redis;
  private cursor = START;
  private acknowledged = START;

  constructor(
    private readonly connection: Connection,
    private readonly corpus: string,
  ) {}

  async read(max: number, waitMs: number): Promise<Message[]> {
    const deadline = performance.now() + waitMs;
    while (!this.connection.isClosed) {
      const blockMs = Math.min(Math.ceil(deadline - performance.now()), LONGEST_BLOCK_MS);
      const entries = await this.entries(max, blockMs).catch((error) => {
        if (this.connection.isClosed) return [];
        throw error;
      });
      if (entries.length > 0) {
        this.cursor = entries[entries.length - 1][0];
        return entries.map(([, fields]) => JSON.parse(fields[1]));
      }
      // Starting over is free when all is acknowledged, and finds what a restarted Redis has before the cursor.
      if (this.acknowledged === this.cursor) this.cursor = this.acknowledged = START;
      if (blockMs < LONGEST_BLOCK_MS) break;
    }
    return [];
  }

  async acknowledge(): Promise<void> {
    const { cursor } = this;
    if (cursor === this.acknowledged) return;
    const [time, sequence] = cursor.split('-');
    await this.connection.script('acknowledge', [this.corpus, `${time}-${Number(sequence) + 1}`]);
    this.acknowledged = cursor;
  }

  private async entries(max: number, blockMs: number): Promise<[string, string[]][]> {
    this.client ??= this.connection.another({ socketTimeout: 30_000 });
    const { client, cursor } = this;
    const key = inboxKey(this.corpus);
    const streams = await this.connection.patiently(() =>
      blockMs > 0
        ? client.xread('COUNT', max, 'BLOCK', blockMs, 'STREAMS', key, cursor)
        : client.xread('COUNT', max, 'STREAMS', key, cursor),
    );
    return streams?.[0][1] ?? [];
  }
}
