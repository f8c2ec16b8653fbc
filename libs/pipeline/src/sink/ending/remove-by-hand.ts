import type { Change } from '@pagemill/corpus';
import { hostOf } from '@pagemill/sources';
import type { Removal } from '../../messages.js';
import { coversHost } from '../../options.js';
import type { SinkParts } from '../parts.js';
import type { Run } from '../runs/run.js';

const REASON = 'removed-by-hand';

/** The work of `pagemill remove`: marks the documents for removal, and keeps later runs from bringing them back. */
export async function removeByHand(run: Run, { urls, hosts, sources, undo }: Removal, parts: SinkParts): Promise<void> {
  const { writer, documents, sourceRecords } = parts;
  // A copy would bring the text back under its own URL.
  const copies = urls.flatMap((url) => documents.get(url)?.copies ?? []);
  documents.setExcluded({ urls: [...urls, ...copies], hosts }, !undo);
  if (undo) return;

  const remove = (url: string): void => run.remove({ url, documents: [url], reason: REASON, batch: documents.batch });
  const keepOut = (name: string, detail = ''): void =>
    run.notice(`${name} has no document of its own${detail}; it is kept out from now on`);
  for (const url of urls) {
    const found = new Set([url, ...documents.ownedBy(url)].filter((each) => documents.get(each)));
    const original = documents.originalOf(url);
    if (found.size === 0) keepOut(url, original && `, and is a copy of ${original.url}, which stays`);
    documents.dropCopy(url);
    for (const each of found) remove(each);
  }
  const unmatched = new Set(hosts);
  for (const { url } of hosts.length > 0 ? documents.all() : []) {
    const names = hosts.filter((host) => coversHost(host, hostOf(url)));
    for (const name of names) unmatched.delete(name);
    if (names.length > 0) remove(url);
  }
  for (const host of unmatched) keepOut(host);

  const listed = await Promise.all(sources.map(async (name) => [...(await sourceRecords.urlsOf(name))]));
  await sourceRecords.giveUp(run, listed.flat(), new Set(sources), REASON);
  for (const name of sources) {
    writer.deleteSource(name);
    documents.labels.forgetSource(name);
  }
}

/** No text of what the user removes may stay behind, even of documents that earlier runs removed. */
export async function eraseHistory(
  run: Run,
  { urls, hosts, sources }: Removal,
  { writer, documents }: SinkParts,
): Promise<void> {
  const named = new Set(urls);
  const matches = ({ url, source, via }: Change): boolean =>
    hosts.some((host) => coversHost(host, hostOf(url))) ||
    (!documents.get(url) && (sources.includes(source) || via?.some((each) => named.has(each)) === true));
  function* erased(): Iterable<string> {
    yield* urls;
    for (const removal of run.state.removals()) {
      for (const url of removal.documents) {
        // The text may have been stored under a URL that has since moved here, or become a copy.
        const { via = [], copies = [] } = documents.get(url) ?? {};
        yield* [url, ...[...via, ...copies].filter((each) => !documents.get(each))];
      }
    }
  }
  if (await writer.history.erase(erased(), matches)) return;
  const message = 'the log is damaged, so some history may be left; have the corpus repaired, and remove again';
  run.record({ type: 'problem', source: 0, message, partial: false });
}
