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

/** The URLs that a source led to. */
export interface SourceListing {
  /** Each one's crawl depth, which is 0 for a listed one. */
  depths: Map<string, number>;
  /** The fields of those whose rows had any. */
  meta: Map<string, Meta>;
}

/** With `skipsDamage`, it has what could be read. */
export async function readSourceListing(store: Store, name: string, skipsDamage = false): Promise<SourceListing> {
  const readParts = async (): Promise<string[]> =>
    (await readJson<{ parts: string[] }>(store, urlsHeadKey(name)))?.parts ?? [];
  const listing: SourceListing = { depths: new Map(), meta: new Map() };
  let parts: string[] | undefined;
  try {
    parts = await readParts();
    for (const key of parts) {
      for (const [url, depth, meta] of await readPart<[string, number, Meta?]>(store, key)) {
        listing.depths.set(url, depth);
        if (meta) listing.meta.set(url, meta);
      }
    }
  } catch (error) {
    if (!(error instanceof Damage)) throw error;
    if (parts && (await readParts()).join() !== parts.join()) return readSourceListing(store, name, skipsDamage);
    if (!skipsDamage) throw error;
  }
  return listing;
}

export async function readSourceUrls(store: Store, name: string): Promise<Map<string, number>> {
  return (await readSourceListing(store, name)).depths;
}

export async function readExclusions(store: Store): Promise<Exclusions> {
  return { urls: [], hosts: [], ...(await readJson<Exclusions>(store, EXCLUSIONS)) };
}
