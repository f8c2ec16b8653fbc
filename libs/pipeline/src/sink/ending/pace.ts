/** A batch is committed when it reaches either. */
export const BATCH_PAGES = 400;
export const BATCH_BYTES = 16 * 2 ** 20;
/** What work counts for, in pages, where it writes no document: an entry of the manifest, or a line of the run's log. */
export const ENTRY = 1 / 10;
export const RECORD = 1 / 50;

export type Commit = () => Promise<void>;

/** Told of each page that long work has dealt with, and of its size. It commits when a batch is full. */
export type Pace = (bytes: number, pages?: number) => Promise<void>;

export function pacing(commit: Commit): Pace {
  let batch = { pages: 0, bytes: 0 };
  return async (bytes, pages = 1) => {
    batch.bytes += bytes;
    batch.pages += pages;
    if (batch.pages < BATCH_PAGES && batch.bytes < BATCH_BYTES) return;
    batch = { pages: 0, bytes: 0 };
    await commit();
  };
}
