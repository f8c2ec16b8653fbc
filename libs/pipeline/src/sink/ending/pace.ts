/** A batch is committed when it reaches either. */
export const BATCH_PAGES = 400;
export const BATCH_BYTES = 16 * 2 ** 20;

/** Told of each page that a run's end has dealt with, and of its size. It commits when a batch is full. */
export type Pace = (bytes: number) => Promise<void>;

export function pacing(commit: () => Promise<void>): Pace {
  let batch = { pages: 0, bytes: 0 };
  return async (bytes) => {
    batch.bytes += bytes;
    if (++batch.pages < BATCH_PAGES && batch.bytes < BATCH_BYTES) return;
    batch = { pages: 0, bytes: 0 };
    await commit();
  };
}
