import { readAhead } from '@pagemill/corpus';
import type { Documents } from '../documents.js';
import { hasOutdatedLabel, relabel } from '../rewrite.js';
import type { Run } from '../runs/run.js';
import type { Pace } from './pace.js';

/**
 * Brings every document's sources and `meta` up to date. That covers the pages that did not answer, those that a source has
 * given up, and whatever an earlier run left undone: a withdrawn value must not wait for its page.
 */
export async function relabelAll(run: Run, documents: Documents, pace: Pace): Promise<void> {
  if (!documents.labels.areInUse) return;
  documents.labels.forgetInherited();
  const outdated: string[] = [];
  for (const entry of documents.all()) if (hasOutdatedLabel(documents, entry)) outdated.push(entry.url);
  const read = async (url: string): Promise<string> => {
    const entry = documents.get(url);
    if (entry) await documents.read(entry);
    return url;
  };
  for await (const url of readAhead(outdated, read)) {
    const bytes = await relabel(documents, url, run.id);
    run.markUncommitted();
    await pace(bytes ?? 0);
  }
}
