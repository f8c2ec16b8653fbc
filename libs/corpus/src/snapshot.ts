import { inGroups } from './concurrency.js';
import { Damage, orDamage } from './errors.js';
import { readJson, toJson } from './json.js';
import { MANIFEST, MANIFEST_HEAD, padded } from './layout.js';
import { deleteAllBut, writePart } from './parts.js';
import type { Store } from './port.js';

const LINES_PER_PART = 10_000;

/** Names the manifest's latest snapshot. Its parts hold the entries in the order of their seq. */
export interface Head {
  /** The last change and the last batch that the snapshot covers. */
  seq: number;
  batch: number;
  documents: number;
  unfinishedRuns: string[];
  parts: string[];
}

export const NO_SNAPSHOT: Head = { seq: 0, batch: 0, documents: 0, unfinishedRuns: [], parts: [] };

export async function readHead(store: Store): Promise<Head | undefined> {
  const head = await readJson<Head | null>(store, MANIFEST_HEAD);
  if (head === undefined) return undefined;
  if (
    head &&
    [head.seq, head.batch].every(Number.isInteger) &&
    [head.parts, head.unfinishedRuns].every(Array.isArray)
  ) {
    return head;
  }
  throw new Damage(store.location, MANIFEST_HEAD, 'names no snapshot');
}

/** A lost or unreadable head reads as an empty snapshot, from which the log leads to the same place. */
export async function readHeadOrNone(store: Store): Promise<Head> {
  const head = await orDamage(readHead(store));
  return head === undefined || head instanceof Damage ? NO_SNAPSHOT : head;
}

/** Whether a writer has replaced this snapshot, which explains a part that is missing. */
export async function isReplaced(store: Store, head: Head): Promise<boolean> {
  return JSON.stringify(await readHeadOrNone(store)) !== JSON.stringify(head);
}

/** `lines` are the entries, in the order of their seq. */
export async function writeSnapshot(
  store: Store,
  covered: Omit<Head, 'parts'>,
  lines: Iterable<string>,
): Promise<Head> {
  const head: Head = { ...covered, parts: [] };
  for await (const part of inGroups(lines, LINES_PER_PART))
    head.parts.push(await writePart(store, MANIFEST + padded(covered.seq), head.parts.length, part));
  await store.flush?.();
  await store.put(MANIFEST_HEAD, toJson(head));
  await store.flush?.();
  await deleteAllBut(store, MANIFEST, [MANIFEST_HEAD, ...head.parts]);
  return head;
}
