import pLimit from 'p-limit';

/** Requests to a store at once. */
const WIDTH = 32;
const ITEMS_IN_HAND = 2000;

type Items<T> = Iterable<T> | AsyncIterable<T>;

export async function collect<T>(items: Items<T>): Promise<T[]> {
  const all: T[] = [];
  for await (const item of items) all.push(item);
  return all;
}

/** Lists of up to `size` items. */
export async function* inGroups<T>(items: Items<T>, size: number): AsyncGenerator<T[]> {
  let group: T[] = [];
  for await (const item of items) {
    if (group.push(item) < size) continue;
    yield group;
    group = [];
  }
  if (group.length > 0) yield group;
}

/** After a failure nothing more starts, and what has started ends before the failure is thrown. */
export async function inParallel<T>(items: Items<T>, task: (item: T) => Promise<unknown>): Promise<void> {
  const errors: unknown[] = [];
  for await (const group of Array.isArray(items) ? [items] : inGroups(items, ITEMS_IN_HAND)) {
    await pLimit(WIDTH).map(group, (item) => errors.length > 0 || task(item).catch((error) => errors.push(error)));
    if (errors.length > 0) throw errors[0];
  }
}

/** Maps in order, with up to `width` items read before they are asked for. */
export async function* readAhead<T, R>(
  items: Items<T>,
  read: (item: T) => Promise<R>,
  width = WIDTH,
): AsyncGenerator<R> {
  const window: Promise<R>[] = [];
  for await (const item of items) {
    const reading = read(item);
    // A failure is thrown in its turn, not as an unhandled rejection before it.
    reading.catch(() => {});
    if (window.push(reading) >= width) yield* window.splice(0, 1);
  }
  yield* window;
}
