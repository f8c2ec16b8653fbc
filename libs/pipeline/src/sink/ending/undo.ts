import type { Meta, Refusal } from '@pagemill/core';
import {
  type Change,
  CorpusError,
  digestOf,
  readAhead,
  readChanges,
  readRunSettings,
  readVersionFile,
  type Store,
} from '@pagemill/corpus';
import type { List, Scratch } from '@pagemill/tables';
import type { RunSettings } from '../../messages.js';
import { outcomeOf } from '../outcomes/decision.js';
import type { SinkParts } from '../parts.js';
import { putBack } from '../rewrite.js';
import type { Run } from '../runs/run.js';
import type { Pace } from './pace.js';

/** What a run did to one document, which it may have touched more than once. */
interface Effect {
  first: Change;
  last: Change;
  /** Some other run has changed the document since. */
  isOvertaken?: boolean;
}

const CHANGED_SINCE: Refusal = { reason: 'changed-since', message: 'it has changed since that run' };
const NO_HISTORY: Refusal = { reason: 'no-history', message: 'the history no longer has its earlier version' };

async function effectsOf(store: Store, run: string, scratch: Scratch): Promise<Iterable<Effect>> {
  const effects = scratch.orderedTable<Effect>();
  const since = (await readRunSettings<RunSettings>(store, run))?.sinceSeq;
  for await (const changes of readChanges(store, { since })) {
    for (const change of changes) {
      const effect = effects.get(change.url);
      if (change.run === run)
        effects.set(change.url, { first: !effect || effect.isOvertaken ? change : effect.first, last: change });
      else if (effect) effects.set(change.url, { ...effect, isOvertaken: true });
    }
  }
  // What it added goes last, once it is known that what it removed has come back.
  function* inOrder(): Generator<Effect> {
    for (const isAddition of [false, true])
      for (const effect of effects.values()) if ((effect.first.change === 'added') === isAddition) yield effect;
  }
  return inOrder();
}

/** The work of `pagemill undo`. It goes on where an interrupted attempt stopped. */
export async function undoRun(run: Run, undone: string, parts: SinkParts, pace: Pace): Promise<void> {
  const { writer, documents, sourceRecords } = parts;
  const effects = await effectsOf(writer.store, undone, run.scratch).catch((error: unknown) => {
    if (!(error instanceof CorpusError && error.code === 'damaged')) throw error;
    run.record({ type: 'problem', source: 0, message: `nothing was undone: ${error.message}`, partial: false });
    return [];
  });
  const unrestored = run.scratch.table<true>();
  const restored = new Map<string, List<[url: string, meta?: Meta]>>();
  const leaveAlone = (url: string, { reason, message }: Refusal): void => {
    run.conclude(url, { outcome: outcomeOf(reason), reason, message });
    if (reason === 'changed-since') run.notice(`${url} was left alone: ${message}`);
  };
  const withVersions = readAhead(effects, async (effect) => ({
    ...effect,
    version: effect.first.change === 'added' ? undefined : await readVersionFile(writer.store, effect.first),
  }));

  for await (const { first, last, isOvertaken, version } of withVersions) {
    const { url, source, via = [url] } = first;
    const isAddition = first.change === 'added';
    if (!isAddition && !version) for (const each of [url, ...via]) unrestored.set(each, true);
    if (version && first.change === 'removed') {
      const urls = restored.get(source) ?? run.scratch.list();
      // A shared document does not tell which values were this source's.
      for (const each of via) urls.push(first.sources || !first.meta ? [each] : [each, first.meta]);
      restored.set(source, urls);
    }
    if (run.state.has(url)) continue;

    const stored = documents.get(url);
    // Undoing the later runs first brings back the very bytes, so those count, and not the seq.
    const isAsLeft = last.change === 'removed' ? !stored && !isOvertaken : stored?.digest === last.digest;
    if (isAddition ? !stored : version && stored?.digest === digestOf(version)) {
      run.conclude(url, { outcome: 'unchanged' });
    } else if (!isAsLeft || documents.isExcluded(url)) {
      leaveAlone(url, CHANGED_SINCE);
    } else if (version) {
      const bytes = putBack(documents, first, version.toString(), run.id);
      run.conclude(url, { outcome: bytes === undefined ? 'unchanged' : stored ? 'changed' : 'added', bytes });
    } else if (!isAddition) {
      leaveAlone(url, NO_HISTORY);
    } else if ([...via, ...(stored?.copies ?? [])].some((each) => unrestored.has(each))) {
      leaveAlone(url, { ...NO_HISTORY, message: 'it took the place of a document that the history no longer has' });
    } else {
      documents.remove(url, run.id);
      run.conclude(url, { outcome: 'removed', reason: 'undone' });
    }
    await pace(version?.length ?? 0);
  }
  // A pruned URL is back on record, or its document would never be refreshed or pruned again.
  for (const [name, urls] of restored) await sourceRecords.restore(name, urls);
}
