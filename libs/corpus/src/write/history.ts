import { readChanges } from '../change-log.js';
import { inParallel } from '../concurrency.js';
import { Damage, orDamage } from '../errors.js';
import { firstKey } from '../format.js';
import { historyFolder, versionKey, versionPrefix } from '../history.js';
import { readJson, toJson } from '../json.js';
import { HISTORY, HISTORY_SETTINGS } from '../layout.js';
import { deleteAllBut } from '../parts.js';
import { everyKey, type Store } from '../port.js';
import type { Change } from '../records.js';
import { expireRuns } from '../runs.js';
import { markEarlierRemovals } from '../url-notes.js';
import type { HistoryWriter, Writer } from '../writer-port.js';

const DAY_MS = 86_400_000;
const DEFAULT_KEEP_MS = 30 * DAY_MS;
/** A clock that has leapt this far since the last run may be wrong, and is believed only once versions have had their time again. */
const LEAP_MS = 180 * DAY_MS;

export interface HistorySettings {
  keepMs: number;
  /** No version is left of the changes up to this seq. */
  expired: number;
  /** The clock at the last run. */
  clock: string;
  /** What it leapt to, while that is in doubt. */
  leapt?: string;
}

export async function readHistorySettings(store: Store): Promise<HistorySettings | undefined> {
  const settings = await orDamage(readJson<HistorySettings | null>(store, HISTORY_SETTINGS));
  return settings instanceof Damage || typeof settings?.keepMs !== 'number' ? undefined : settings;
}

/** Decides how long earlier versions last. They are written with the batch that replaces them. */
export class History implements HistoryWriter {
  constructor(
    private readonly writer: Pick<Writer, 'store' | 'seq' | 'saveFile' | 'deleteFolder' | 'openScratch'>,
    private settings?: HistorySettings,
  ) {}

  get isKept(): boolean {
    return this.settings?.keepMs !== 0;
  }

  async maintain(keepMs = this.settings?.keepMs ?? DEFAULT_KEEP_MS): Promise<void> {
    const { store, seq } = this.writer;
    const now = Date.now();
    if (!this.settings) await orDamage(markEarlierRemovals(store));
    const clock = new Date(now).toISOString();
    const before = this.settings ?? { keepMs, expired: (await firstKey(store, HISTORY)) ? 0 : seq, clock };
    const sinceLeap = now - Date.parse(before.leapt ?? '');
    const isInDoubt = sinceLeap > -DAY_MS && sinceLeap < keepMs;
    const hasLeapt = now - Date.parse(before.clock) >= LEAP_MS;
    const leapt = isInDoubt ? before.leapt : hasLeapt ? clock : undefined;
    const settings = { keepMs, expired: before.expired, clock, leapt };
    if (keepMs === 0) {
      if (this.isKept) await deleteAllBut(store, HISTORY, []);
      settings.expired = seq;
      await expireRuns(this.writer, now);
    } else if (!leapt || sinceLeap >= keepMs) {
      const believed = leapt ? Date.parse(before.clock) : now;
      // A hole in the log is for `verify` to report. The versions beyond it last until it is repaired.
      await orDamage(this.#expire(settings, believed));
      await expireRuns(this.writer, believed - keepMs);
    }
    this.settings = settings;
    this.writer.saveFile(HISTORY_SETTINGS, toJson(settings));
  }

  async erase(urls: AsyncIterable<string>, matches: (change: Change) => boolean): Promise<boolean> {
    const { store } = this.writer;
    const scratch = this.writer.openScratch();
    const prefixes = scratch.table<true>();
    const folders = new Set<string>();
    const add = (url: string): void => {
      prefixes.set(versionPrefix(url), true);
      folders.add(historyFolder(url));
    };
    const search = async (): Promise<void> => {
      for await (const changes of readChanges(store, { since: this.settings?.expired })) {
        for (const change of changes) if (change.change !== 'added' && matches(change)) add(change.url);
      }
    };
    const eraseIfWanted = async (key: string): Promise<unknown> =>
      prefixes.has(key.slice(0, key.indexOf('-') + 1)) && store.delete(key);
    try {
      for await (const url of urls) add(url);
      const damage = await orDamage(search());
      for (const folder of folders) await inParallel(everyKey(store, folder), eraseIfWanted);
      return !(damage instanceof Damage);
    } finally {
      scratch.close();
    }
  }

  /** Versions expire in the order of the log. One that a fast clock dated goes when the next one does. */
  async #expire(settings: HistorySettings, now: number): Promise<void> {
    const { store } = this.writer;
    let end = settings.expired;
    for await (const changes of readChanges(store, { since: end })) {
      const ages = changes.map(({ at }) => now - Date.parse(at));
      const firstKept = ages.findIndex((age) => age < settings.keepMs && age > -DAY_MS);
      const last = (firstKept < 0 ? ages : ages.slice(0, firstKept)).findLastIndex((age) => age >= settings.keepMs);
      end = changes[last]?.seq ?? end;
      if (firstKept >= 0) break;
    }
    if (end === settings.expired) return;
    for await (const changes of readChanges(store, { since: settings.expired })) {
      const expired = changes.filter(({ seq, change }) => seq <= end && change !== 'added');
      await inParallel(expired, (change) => store.delete(versionKey(change)));
      if (changes[changes.length - 1].seq >= end) break;
    }
    settings.expired = end;
  }
}
