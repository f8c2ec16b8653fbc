import type { Meta } from '@pagemill/core';
import { collect, readAhead } from './concurrency.js';
import { Damage, orDamage } from './errors.js';
import { readJson } from './json.js';
import { EXCLUSIONS, SOURCES, sourceFolder } from './layout.js';
import { readPart } from './parts.js';
import type { Store } from './port.js';
import type { Exclusions, SourceRecord } from './records.js';

export const sourceKey = (name: string): string => `${sourceFolder(name)}source.json`;
export const urlsFolder = (name: string): string => `${sourceFolder(name)}urls/`;
/** Names the parts that hold a source's URLs, as `[url, depth]` or `[url, depth, meta]` lines. */
export const urlsHeadKey = (name: string): string => `${urlsFolder(name)}head.json`;

export function readSourceRecord(store: Store, name: string): Promise<SourceRecord | undefined> {
  return readJson(store, sourceKey(name));
}

/** Sorted by name. With `skipsDamage`, a record that can't be read is left out. */
export async function readSources(store: Store, skipsDamage = false): Promise<SourceRecord[]> {
  const read = async (folder: string): Promise<SourceRecord[]> => {
    const source = await orDamage(readJson<SourceRecord>(store, `${SOURCES}${folder}/source.json`));
    if (source instanceof Damage && !skipsDamage) throw source;
    return !source || source instanceof Damage ? [] : [source];
  };
  const sources = await collect(readAhead(await store.folders(SOURCES), read));
  return sources.flat().sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** A URL that a source led to, with its crawl depth, which is 0 for a listed one, and its row's fields. */
export type Listed = [url: string, depth: number, meta?: Meta];

/** The keys of the parts that hold a source's URLs, if it has any on record. */
export async function readListingParts(store: Store, name: string): Promise<string[] | undefined> {
  return (await readJson<{ parts: string[] }>(store, urlsHeadKey(name)))?.parts;
}

/** A part at a time. If a writer replaces some meanwhile, a URL may come twice. */
export async function* readListing(store: Store, name: string): AsyncGenerator<Listed[]> {
  const read = new Set<string>();
  for (let parts = (await readListingParts(store, name)) ?? []; ; ) {
    try {
      const unread = parts.filter((key) => !read.has(key));
      let count = 0;
      for await (const part of readAhead(unread, (key) => readPart<Listed>(store, key), store.local ? 1 : 4)) {
        read.add(unread[count++]);
        yield part;
      }
      return;
    } catch (error) {
      const now = error instanceof Damage ? ((await readListingParts(store, name)) ?? []) : parts;
      if (now.join() === parts.join()) throw error;
      parts = now;
    }
  }
}

export async function readExclusions(store: Store): Promise<Exclusions> {
  return { urls: [], hosts: [], ...(await readJson<Exclusions>(store, EXCLUSIONS)) };
}
