import { inParallel } from './concurrency.js';
import { digestOf } from './digest.js';
import { Damage } from './errors.js';
import { parseLines } from './json.js';
import { everyKey, type Store } from './port.js';

/**
 * A list of any length is kept as parts that are named by their content, so they never disturb the list they replace.
 * They count only once a small file that names them is written. Returns the part's key.
 */
export async function writePart(store: Store, prefix: string, number: number, lines: string[]): Promise<string> {
  const content = Buffer.from(`${lines.join('\n')}\n`);
  const key = `${prefix}-${String(number).padStart(4, '0')}-${digestOf(content)}.jsonl`;
  await store.put(key, content);
  return key;
}

export async function readPartFile(store: Store, key: string): Promise<Buffer> {
  const content = await store.get(key);
  if (!content) throw new Damage(store.location, key, 'is missing');
  if (!key.endsWith(`-${digestOf(content)}.jsonl`)) throw new Damage(store.location, key, 'was altered');
  return content;
}

export async function readPart<T>(store: Store, key: string): Promise<T[]> {
  return parseLines(store, key, await readPartFile(store, key));
}

export async function deleteAllBut(store: Store, folder: string, keep: readonly string[]): Promise<void> {
  const kept = new Set(keep);
  await inParallel(everyKey(store, folder), async (key) => kept.has(key) || store.delete(key));
  if (kept.size === 0) await store.deleteFolder?.(folder);
}
