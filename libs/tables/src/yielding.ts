import { setImmediate } from 'node:timers/promises';

const ITEMS_PER_TURN = 2000;

/** Tables are read without waiting, so a long walk through one would keep timers and sockets from their turn. */
export async function* yielding<Item>(items: Iterable<Item>): AsyncGenerator<Item> {
  let count = 0;
  for (const item of items) {
    yield item;
    if (++count % ITEMS_PER_TURN === 0) await setImmediate();
  }
}
