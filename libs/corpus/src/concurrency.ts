import pLimit from 'p-limit';

/** Requests to a store at once. */
const WIDTH = 32;

type Items<T> = Iterable<T> | AsyncIterable<T>;

export async function collect<T>(items: Items<T>): Promise<T[]> {
  const all: T[] = [];
  for await (const item of items) all.push(item);
  return all;
}

/** After a failure nothing more starts, and what has started ends before the failure is thrown. */
export async function inParallel<T>(items: Iterable<T>, task: (item: T) => Promise<unknown>): Promise<void> {
  const errors: unknown[] = [];
  await pLimit(WIDTH).map(items, (item) => errors.length > 0 || task(item).catch((error) => errors.push(error)));
  if (errors.length > 0) throw errors[0];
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
