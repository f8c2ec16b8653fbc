import { linesWith, parseLines } from '../json.js';
import { lookUp } from '../local-index/look-up.js';
import type { Store } from '../port.js';
import type { ManifestEntry, OutcomeRecord } from '../records.js';
import { catchUp, catchUpSnapshot, type Entries, type Position, readSnapshot } from '../replay.js';
import { listRuns, RUNS_KEPT, readRunLog } from '../runs.js';
import { readExclusions } from '../sources.js';

export interface UrlStatus {
  url: string;
  /** The document that the URL is, or leads to. */
  document?: ManifestEntry;
  /** Whether `pagemill remove` keeps it out. */
  excluded: boolean;
  /** A run that has the URL and has given it no outcome. */
  waitingIn?: string;
  lastOutcome?: Omit<OutcomeRecord, 'type'> & { run: string };
}

/** Keeps only the entries that name one URL. */
class EntriesOf implements Entries {
  readonly #found = new Map<string, ManifestEntry>();

  constructor(private readonly url: string) {}

  get document(): ManifestEntry | undefined {
    return this.#found.get(this.url) ?? this.#found.values().next().value;
  }

  set(url: string, entry: ManifestEntry | undefined): void {
    if (entry && (url === this.url || entry.via?.includes(this.url) || entry.copies?.includes(this.url)))
      this.#found.set(url, entry);
    else this.#found.delete(url);
  }

  renew(entry: ManifestEntry): void {
    this.set(entry.url, entry);
  }
}

interface Found {
  entries: EntriesOf;
  position: Position;
  /** Whether a batch may have logged the URL's last outcome. */
  mayHaveOutcome?(batch: number): boolean;
}

async function findInIndex(store: Store, url: string): Promise<Found | undefined> {
  const indexed = await lookUp(store, url);
  if (!indexed) return undefined;
  const { checkpoint, batches } = indexed;
  const entries = new EntriesOf(url);
  for (const entry of indexed.entries) entries.renew(entry);
  return {
    entries,
    position: await catchUp(store, entries, checkpoint),
    mayHaveOutcome: (batch) => batches.includes(batch) || batch <= checkpoint.outcomesSince || batch > checkpoint.batch,
  };
}

async function findInSnapshot(store: Store, url: string): Promise<Found> {
  const add = (entries: EntriesOf, part: Buffer): void => {
    for (const entry of parseLines<ManifestEntry>(store, '', linesWith(part, JSON.stringify(url))))
      entries.renew(entry);
  };
  const snapshot = await readSnapshot(store, () => new EntriesOf(url), add);
  return { entries: snapshot.entries, position: await catchUpSnapshot(store, snapshot) };
}

/** `url` is a normalised one. Without an index on this machine, it reads through the manifest and the runs' logs. */
export async function readUrlStatus(store: Store, url: string): Promise<UrlStatus> {
  const { entries, position, mayHaveOutcome } = (await findInIndex(store, url)) ?? (await findInSnapshot(store, url));
  const { urls, hosts } = await readExclusions(store);
  const { host, hostname } = new URL(url);
  const status: UrlStatus = {
    url,
    document: entries.document,
    excluded: urls.includes(url) || hosts.includes(host) || hosts.includes(hostname),
  };
  for (const run of (await listRuns(store)).slice(-RUNS_KEPT).reverse()) {
    const isUnfinished = position.unfinishedRuns.includes(run);
    let own: OutcomeRecord | undefined;
    let ofItsDocument: OutcomeRecord | undefined;
    let isFound = false;
    for await (const records of readRunLog(store, run, url, isUnfinished ? undefined : mayHaveOutcome)) {
      for (const record of records) {
        isFound ||= record.type === 'found' && record.urls.includes(url);
        if (record.type === 'outcome' && record.url === url) own ??= record;
        else if (record.type === 'outcome' && record.document === url) ofItsDocument ??= record;
      }
      if (own) break;
    }
    const outcome = own ?? ofItsDocument;
    if (outcome) {
      const { type: _, ...rest } = outcome;
      return { ...status, lastOutcome: { ...rest, run } };
    }
    if (isFound) status.waitingIn ??= run;
  }
  return status;
}
