import { policy } from '../policy.js';
import type { Inbox } from '../port.js';
import { estimateBytes } from './estimate-bytes.js';

/** Results here die with the process, so this also bounds the pages that a killed run fetches again. */
const MAX_RESULTS = 800;

/** One corpus's messages. */
export class MemoryInbox<Message> {
  private readonly entries: { message: Message; bytes: number; isResult: boolean }[] = [];
  private readonly waiters = new Set<() => void>();
  private acknowledged = 0;
  private results = 0;
  private resultBytes = 0;
  private closed = false;
  bytes = 0;

  constructor(
    private readonly onRoom: () => void,
    private readonly maxBytes: number = policy.inboxBytes,
  ) {}

  get size(): number {
    return this.entries.length;
  }

  get sentBytes(): number {
    return this.bytes - this.resultBytes;
  }

  get isFull(): boolean {
    return this.results >= MAX_RESULTS || this.resultBytes >= this.maxBytes;
  }

  add(message: Message, isResult: boolean): void {
    const entry = { message, bytes: estimateBytes(message), isResult };
    this.entries.push(entry);
    this.count(entry, 1);
    for (const wake of this.waiters) wake();
  }

  reader(): Inbox<Message> {
    let position = 0;
    const unreadFrom = (): number => Math.max(0, position - this.acknowledged);
    return {
      read: async (max, waitMs) => {
        if (unreadFrom() === this.size && waitMs > 0 && !this.closed) await this.arrival(waitMs);
        const from = unreadFrom();
        const messages = this.entries.slice(from, from + max).map(({ message }) => message);
        position = this.acknowledged + from + messages.length;
        return messages;
      },
      acknowledge: async () => {
        for (const entry of this.entries.splice(0, unreadFrom())) {
          this.count(entry, -1);
          this.acknowledged++;
        }
        this.onRoom();
      },
    };
  }

  close(): void {
    this.closed = true;
    for (const wake of this.waiters) wake();
  }

  private count({ bytes, isResult }: { bytes: number; isResult: boolean }, sign: 1 | -1): void {
    this.bytes += sign * bytes;
    if (!isResult) return;
    this.results += sign;
    this.resultBytes += sign * bytes;
  }

  private arrival(waitMs: number): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        this.waiters.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, waitMs);
      this.waiters.add(wake);
    });
  }
}
