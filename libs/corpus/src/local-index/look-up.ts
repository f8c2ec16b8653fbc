import { accessSync, constants, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BufferedDisk, type Disk, lockFileOf, openLmdb } from '@pagemill/tables';
import { Manifest } from '../manifest.js';
import type { Store } from '../port.js';
import type { ManifestEntry } from '../records.js';
import { readHeadOrNone } from '../snapshot.js';
import { type Checkpoint, isOnHistory } from './checkpoint.js';
import { openFiles } from './index-file.js';
import { readCheckpoint, tablesOn } from './local-index.js';
import { OutcomeBatches } from './outcome-batches.js';
import { findSealed } from './seal.js';

export interface IndexedUrl {
  checkpoint: Checkpoint;
  /** Its own document, and those that it leads to or is a copy of. */
  entries: ManifestEntry[];
  /** If it has had an outcome since `checkpoint.outcomesSince`, one of these logged the last. */
  batches: number[];
}

function read(file: Disk, url: string): IndexedUrl | undefined {
  const disk = new BufferedDisk(file);
  const checkpoint = readCheckpoint(disk);
  if (!checkpoint) return undefined;
  const table = tablesOn(disk);
  const manifest = new Manifest(table, checkpoint.totals);
  const entries = [manifest.get(url) ?? [], manifest.reachedVia(url), manifest.originalsOf(url)].flat();
  return { checkpoint, entries, batches: new OutcomeBatches(table, manifest).of(url) };
}

function readFile(path: string, url: string): IndexedUrl | undefined {
  const file = openLmdb(path, true);
  try {
    return read(file, url);
  } finally {
    file.close();
  }
}

function readSealed(folder: string, url: string): IndexedUrl | undefined {
  const sealed = findSealed(folder);
  if (!sealed) return undefined;
  const { path, isInUse } = sealed;
  const own = openFiles.get(path);
  if (own) return read(own, url);
  if (isInUse) {
    accessSync(lockFileOf(path), constants.W_OK);
    return readFile(path, url);
  }
  // LMDB writes to a lock file beside the path that it is given. With no writer, that one may be elsewhere.
  const elsewhere = mkdtempSync(join(tmpdir(), 'pagemill-'));
  try {
    symlinkSync(path, join(elsewhere, 'index'));
    const found = readFile(join(elsewhere, 'index'), url);
    return findSealed(folder)?.isInUse === false ? found : undefined;
  } finally {
    rmSync(elsewhere, { recursive: true, force: true });
  }
}

/** What a writer's index on this machine knows of a URL. Nothing where there is none that this reader can use. */
export async function lookUp(store: Store, url: string): Promise<IndexedUrl | undefined> {
  let found: IndexedUrl | undefined;
  try {
    found = store.indexFolder && readSealed(store.indexFolder(), url);
  } catch {
    return undefined;
  }
  return found && (await isOnHistory(store, await readHeadOrNone(store), found.checkpoint)) ? found : undefined;
}
