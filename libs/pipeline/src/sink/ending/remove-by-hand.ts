import type { Change } from '@pagemill/corpus';
import { hostOf } from '@pagemill/sources';
import { yielding } from '@pagemill/tables';
import type { Removal } from '../../messages.js';
import { coversHost } from '../../options.js';
import type { Documents } from '../documents.js';
import type { SinkParts } from '../parts.js';
import type { Run } from '../runs/run.js';
import { type Pace, RECORD } from './pace.js';
import { carryOutRemovals } from './removals.js';

const REASON = 'removed-by-hand';

/** As `pagemill remove` begins: keeps runs from bringing the documents back, or lets them. */
export function exclude({ urls, hosts, undo }: Removal, documents: Documents): void {
  // A copy would bring the text back under its own URL.
  const copies = urls.flatMap((url) => documents.get(url)?.copies ?? []);
  documents.setExcluded({ urls: [...urls, ...copies], hosts }, !undo);
}

/** The work of `pagemill remove`. The sources go last, so that the same command finishes what a crash cut short. */
export async function removeByHand(run: Run, removal: Removal, parts: SinkParts, pace: Pace): Promise<void> {
  const { writer, documents, sourceRecords } = parts;
  await markNamed(run, removal, documents, pace);
  const listed = new Map<string, Iterable<string>>();
  for (const name of removal.sources) {
    const urls = run.scratch.list<string>();
    for await (const [url] of yielding(await sourceRecords.open(name))) urls.push(url);
    listed.set(name, urls);
  }
  await sourceRecords.giveUp(run, listed, REASON, pace);
  await eraseHistory(run, removal, parts);
  await carryOutRemovals(run, documents, pace);
  for (const [name, urls] of listed) {
    writer.deleteSource(name);
    documents.labels.forgetSource(name);
    for await (const url of yielding(urls)) documents.labels.suspects.addUrl(url);
  }
}

async function markNamed(run: Run, { urls, hosts }: Removal, documents: Documents, pace: Pace): Promise<void> {
  const remove = (url: string): void => run.remove({ url, documents: [url], reason: REASON, batch: documents.batch });
  const keepOut = (name: string, detail = ''): void =>
    run.notice(`${name} has no document of its own${detail}; it is kept out from now on`);
  const isResumed = run.state.total > 0;
  for (const url of urls) {
    const found = new Set([url, ...documents.ownedBy(url)].filter((each) => documents.get(each)));
    const original = documents.originalOf(url);
    if (found.size === 0 && !isResumed) keepOut(url, original && `, and is a copy of ${original.url}, which stays`);
    documents.dropCopy(url);
    for (const each of found) remove(each);
  }
  const unmatched = new Set(isResumed ? [] : hosts);
  for await (const { url } of yielding(hosts.length > 0 ? documents.all() : [])) {
    const names = hosts.filter((host) => coversHost(host, hostOf(url)));
    for (const name of names) unmatched.delete(name);
    if (names.length === 0 || run.state.has(url)) continue;
    remove(url);
    await pace(0, RECORD);
  }
  for (const host of unmatched) keepOut(host);
}

/** No text of what the user removes may stay behind, even of documents that earlier runs removed. */
async function eraseHistory(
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
    for (const removal of run.state.removals.open()) {
      for (const url of removal.documents) {
        // The text may have been stored under a URL that has since moved here, or become a copy.
        const { via = [], copies = [] } = documents.get(url) ?? {};
        yield* [url, ...[...via, ...copies].filter((each) => !documents.get(each))];
      }
    }
  }
  if (await writer.history.erase(yielding(erased()), matches)) return;
  const message = 'the log is damaged, so some history may be left; have the corpus repaired, and remove again';
  run.record({ type: 'problem', source: 0, message, partial: false });
}
