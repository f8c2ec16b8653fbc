/** LMDB can't tell a damaged file from a sound one, and may crash on it. A seal beside it says how its writer left it. */
import { type BigIntStats, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { livenessOf, type ProcessIdentity } from '../write/process-identity.js';

/** Raise it with any change to what the index holds, and every index is rebuilt. */
const INDEX_VERSION = 1;
export const INDEX_EXTENSION = '.mdb';

interface Seal {
  version: number;
  stamp: string;
  /** Who has the file open, with writes that may not be synced. */
  holder?: ProcessIdentity;
}

export const sealFileOf = (path: string): string => `${path}.json`;

/** Only the system sets a file's ctime, so no write, copy or restore keeps it. */
const stampOf = ({ size, mtimeNs, ctimeNs }: BigIntStats): string => `${size} ${mtimeNs} ${ctimeNs}`;

export function writeSeal(path: string, holder: ProcessIdentity | undefined, flush: boolean): void {
  const seal: Seal = { version: INDEX_VERSION, stamp: stampOf(statSync(path, { bigint: true })), holder };
  writeFileSync(sealFileOf(path), JSON.stringify(seal), { flush });
}

function checkSeal(path: string): { path: string; isInUse: boolean } | undefined {
  const { version, stamp, holder }: Seal = JSON.parse(readFileSync(sealFileOf(path), 'utf8'));
  if (version !== INDEX_VERSION || stamp !== stampOf(statSync(path, { bigint: true }))) return undefined;
  if (!holder) return { path, isInUse: false };
  // A killed writer's file is whole only while the system has stayed up, and only Linux tells that.
  const liveness = holder.started === undefined ? 'unknown' : livenessOf(holder);
  return liveness === 'unknown' ? undefined : { path, isInUse: liveness === 'alive' };
}

function unlessFailing<Value>(act: () => Value): Value | undefined {
  try {
    return act();
  } catch {
    return undefined;
  }
}

/** The index in a folder that is safe to open, if there is one. */
export function findSealed(folder: string): ReturnType<typeof checkSeal> {
  const names = unlessFailing(() => readdirSync(folder))?.filter((name) => name.endsWith(INDEX_EXTENSION)) ?? [];
  return names.map((name) => unlessFailing(() => checkSeal(join(folder, name)))).find(Boolean);
}
