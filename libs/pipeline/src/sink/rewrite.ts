/** Writes a document from a stored text, and not from an answer, with the label that it is due now. */
import { isDeepStrictEqual } from 'node:util';
import { isSameMeta, type Meta } from '@pagemill/core';
import {
  type Change,
  type DocumentContent,
  digestOf,
  formatDocument,
  parseDocument,
  sourcesOf,
} from '@pagemill/corpus';
import { hashDocument } from '../page-hash.js';
import type { Documents, Entry } from './documents.js';

function fileWith(content: DocumentContent, meta: Meta | undefined): { hash: string; text: string } {
  const hash = isSameMeta(meta, content.meta) ? content.hash : hashDocument({ ...content, meta });
  return { hash, text: formatDocument({ ...content, meta, hash }) };
}

export function hasOutdatedLabel(documents: Documents, entry: Entry): boolean {
  const label = documents.labelOf(entry.url);
  return (
    label !== undefined && !(isSameMeta(label.meta, entry.meta) && isDeepStrictEqual(label.sources, sourcesOf(entry)))
  );
}

/** Returns the document's new size. */
export async function relabel(documents: Documents, url: string, run: string): Promise<number | undefined> {
  const [entry, label] = [documents.get(url), documents.labelOf(url)];
  if (!entry || !label) return undefined;
  const keepsMeta = isSameMeta(label.meta, entry.meta);
  const content = await documents.read(entry);
  // A damaged file can't be rewritten, and indexers must not keep its old values. The next fetch adds it again.
  if (!content && !keepsMeta) documents.remove(url, run);
  if (!content) return undefined;
  const { sources, meta } = label;
  const file = fileWith(content, meta);
  const source = sources.includes(entry.source) ? entry.source : sources[0];
  documents.replace(
    { ...entry, ...file, source, sources, meta, textHash: keepsMeta ? entry.textHash : undefined },
    run,
  );
  return Buffer.byteLength(file.text);
}

/** Restores the version that a change replaced, but no value that has been withdrawn. Returns its size, if it differs. */
export function putBack(documents: Documents, change: Change, version: string, run: string): number | undefined {
  const { url } = change;
  const { labels } = documents;
  const [stored, content] = [documents.get(url), parseDocument(version)];
  // A URL that led here then may be another page by now, with other values.
  const last = stored ?? change;
  const { source, via, copies } = last;
  const label = labels.of(url, via ?? [], copies) ?? labels.renewed({ sources: sourcesOf(last), meta: last.meta });
  const file = isSameMeta(label.meta, content.meta)
    ? { hash: content.hash, text: version }
    : fileWith(content, label.meta);
  if (stored?.digest === digestOf(file.text)) return undefined;
  // It has no validators, so the next refresh sees the page as it then is.
  documents.replace({ url, ...file, source, ...label, via, copies, checked: new Date().toISOString() }, run);
  return Buffer.byteLength(file.text);
}
