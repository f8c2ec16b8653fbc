import { readListing, type Store } from '@pagemill/corpus';

/** The URLs on a source's record, each with its crawl depth. */
export async function readSourceUrls(store: Store, name: string): Promise<Map<string, number>> {
  const depths = new Map<string, number>();
  for await (const part of readListing(store, name)) for (const [url, depth] of part) depths.set(url, depth);
  return depths;
}
