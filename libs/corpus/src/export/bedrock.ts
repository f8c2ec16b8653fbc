import { Scratch } from '@pagemill/tables';
import { readChanges } from '../change-log.js';
import { inParallel, readAhead } from '../concurrency.js';
import { digestOf } from '../digest.js';
import { CorpusError } from '../errors.js';
import { firstKey } from '../format.js';
import { readJson, toJson } from '../json.js';
import { DOCS } from '../layout.js';
import { everyKey, type Store } from '../port.js';
import { type CorpusDocument, type OnDamage, readDocuments } from '../read/documents.js';
import { type Filter, matcherOf } from '../read/filter.js';
import { selectAll, selectSince } from '../read/latest.js';
import { sidecarOf } from './bedrock-attributes.js';
import { splitTitle } from './markdown-text.js';

const STATE = 'pagemill-export.json';
const SIDECAR = '.metadata.json';

interface State {
  corpus: string;
  /** As JSON. Absent where the export is of the whole corpus. */
  filter?: string;
  /** Absent until the first export has ended. */
  cursor?: number;
  /** Of the change at the cursor. It tells this corpus, wherever it moves, from one begun afresh in its place. */
  anchor?: string;
}

/** Keeps `target` in step with the corpus. It remembers its cursor there, so each time costs what has changed. */
export async function exportBedrock(
  store: Store,
  target: Store,
  options: Filter & { onDamage?: OnDamage; onTooLarge?(url: string): void } = {},
): Promise<{ written: number; removed: number; cursor: number }> {
  const { source, host, meta, onDamage, onTooLarge } = options;
  const matches = matcherOf(options);
  const own: State = { corpus: store.location, filter: matches && JSON.stringify({ source, host, meta }) };
  const since = await resumePoint(store, target, own);
  const selection = await (since === undefined ? selectAll(store, matches) : selectSince(store, since, matches));
  const scratch = new Scratch();
  const extra = scratch.orderedTable<string>();
  const discard = (key: string): void => {
    for (const each of [key, key + SIDECAR]) extra.set(each, each);
  };
  if (since === undefined) for await (const key of everyKey(target, DOCS)) extra.set(key, key);
  for (const { key } of selection.removals) discard(key);
  let written = 0;
  const write = async (document: CorpusDocument): Promise<void> => {
    const sidecar = sidecarOf(document);
    if (sidecar === undefined) {
      discard(document.key);
      return onTooLarge?.(document.url);
    }
    written++;
    // The metadata goes first: a sync that comes between the two finds no document without it.
    await target.put(document.key + SIDECAR, sidecar);
    await target.put(document.key, `${splitTitle(document).join('\n\n')}\n`);
    extra.delete(document.key);
    extra.delete(document.key + SIDECAR);
  };
  for await (const _ of readAhead(readDocuments(store, selection, onDamage), write));
  let removed = 0;
  await inParallel(extra.values(), (key) => {
    if (key.endsWith('.md')) removed++;
    return target.delete(key);
  });
  scratch.close();
  await target.flush?.();
  const { cursor } = selection;
  await target.put(STATE, toJson({ ...own, cursor, anchor: await anchorAt(store, cursor) } satisfies State));
  return { written, removed, cursor };
}

/** Refuses a place that is not this export's own. Without a cursor, everything is written and the rest deleted. */
async function resumePoint(store: Store, target: Store, own: State): Promise<number | undefined> {
  const refuse = (why: string): CorpusError =>
    new CorpusError('invalid-location', `cannot export to ${target.location}: ${why}; choose an empty place`);
  const [corpus, place] = [store, target].map(({ location }) => `${location.replaceAll('\\', '/')}/`);
  if (place.startsWith(corpus)) throw refuse('it is inside the corpus');
  const state = await readJson<State>(target, STATE);
  if (!state && (await firstKey(target)) !== undefined) throw refuse('it holds other files');
  // A forgotten filter would hand one tenant's knowledge base the whole corpus.
  if (state && state.filter !== own.filter)
    throw refuse(`it was exported with ${state.filter ? `the filter ${state.filter}` : 'no filter'}`);
  if (state?.cursor && state.anchor && state.anchor === (await anchorAt(store, state.cursor))) return state.cursor;
  if (state && state.corpus !== store.location) throw refuse(`it is the export of ${state.corpus}`);
  await target.put(STATE, toJson(own));
  await target.flush?.();
  return undefined;
}

async function anchorAt(store: Store, seq: number): Promise<string | undefined> {
  if (seq === 0) return undefined;
  for await (const [change] of readChanges(store, { since: seq - 1 })) return digestOf(JSON.stringify(change));
  return undefined;
}
