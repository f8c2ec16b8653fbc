import type { Writer } from '@pagemill/corpus';
import { hostOf } from '@pagemill/sources';
import type { Removal } from '../../messages.js';
import { coversHost } from '../../options.js';
import type { Documents } from '../documents.js';
import type { Run } from '../runs/run.js';
import type { SourceRecords } from '../sources/source-records.js';

const REASON = 'removed-by-hand';

/** The work of `pagemill remove`: marks for removal the documents, and keeps later runs from bringing them back. */
export async function removeByHand(
  run: Run,
  { urls, hosts, sources, undo }: Removal,
  { writer, documents, sourceRecords }: { writer: Writer; documents: Documents; sourceRecords: SourceRecords },
): Promise<void> {
  documents.setExcluded({ urls, hosts }, !undo);
  if (undo) return;

  const stored = [...documents.all()].map(({ url }) => url);
  const matches = [
    ...urls.map((url) => ({
      name: url,
      found: [url, ...documents.ownedBy(url)].filter((each) => documents.get(each)),
    })),
    ...hosts.map((host) => ({ name: host, found: stored.filter((url) => coversHost(host, hostOf(url))) })),
  ];
  for (const { name, found } of matches) {
    if (found.length === 0)
      run.record({ type: 'notice', message: `${name} has no document of its own; it is kept out from now on` });
  }
  const at = new Date().toISOString();
  for (const url of new Set(matches.flatMap(({ found }) => found))) {
    run.record({ type: 'removal', url, documents: [url], reason: REASON, at });
  }

  const listed = await Promise.all(sources.map(async (name) => [...(await sourceRecords.recorded(name)).keys()]));
  await sourceRecords.giveUp(run, listed.flat(), new Set(sources), REASON);
  for (const name of sources) writer.deleteSource(name);
}
