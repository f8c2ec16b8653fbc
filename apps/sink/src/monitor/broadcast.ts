import type { Overview } from '../overview.js';

const EVERY_MS = 1000;

export interface Broadcast {
  route(): Response;
  /** Sends the last figures, so that a page shows how the run ended even when the process ends with it. */
  close(): Promise<void>;
}

/** Sends an overview each second, as server-sent events, while somebody is watching. */
export function broadcast(take: () => Promise<Overview>): Broadcast {
  const watchers = new Set<ReadableStreamDefaultController<Uint8Array>>();
  const asEvent = (overview: Overview): Uint8Array => Buffer.from(`data: ${JSON.stringify(overview)}\n\n`);

  async function send(): Promise<void> {
    if (watchers.size === 0) return;
    const event = asEvent(await take());
    // A watcher that can't keep up misses some; each overview is whole.
    for (const watcher of watchers) if ((watcher.desiredSize ?? 0) > 0) watcher.enqueue(event);
  }
  const timer = setInterval(send, EVERY_MS).unref();

  return {
    route(): Response {
      let watcher: ReadableStreamDefaultController<Uint8Array>;
      const events = new ReadableStream<Uint8Array>({
        start(controller): void {
          watcher = controller;
          watchers.add(watcher);
          void send();
        },
        cancel: () => void watchers.delete(watcher),
      });
      return new Response(events, { headers: { 'content-type': 'text/event-stream' } });
    },
    async close(): Promise<void> {
      clearInterval(timer);
      if (watchers.size === 0) return;
      const event = asEvent({ ...(await take()), closed: true });
      for (const watcher of watchers) {
        watcher.enqueue(event);
        watcher.close();
      }
      watchers.clear();
    },
  };
}
