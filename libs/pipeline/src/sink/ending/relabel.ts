import { readAhead } from '@pagemill/corpus';
import { yielding } from '@pagemill/tables';
import type { Documents } from '../documents.js';
import { hasOutdatedLabel, relabel } from '../rewrite.js';
import type { Run } from '../runs/run.js';
import type { Pace } from './pace.js';

/**
 * Brings documents' sources and `meta` up to date. That covers the pages that did not answer, those that a source has
 * given up, and whatever an earlier run left undone: a withdrawn value must not wait for its page.
 */
export async function relabelSuspects(run: Run, documents: Documents, pace: Pace): Promise<void> {
  const { labels } = documents;
  if (!labels.areInUse) return;
  labels.forgetInherited();
  const read = async (url: string): Promise<string> => {
    const entry = documents.get(url);
    if (entry) await documents.read(entry);
    return url;
  };
  for await (const urls of labels.suspects.drain()) {
    const outdated = run.scratch.orderedTable<string>();
    for await (const url of yielding(urls)) {
      for (const entry of documents.reachedBy(url))
        if (hasOutdatedLabel(documents, entry)) outdated.set(entry.url, entry.url);
    }
    for await (const url of readAhead(outdated.values(), read))
      await pace((await relabel(documents, url, run.id)) ?? 0);
  }
}
