import type { Meta } from '@pagemill/core';
import { digestOf } from '../digest.js';
import { CorpusError } from '../errors.js';
import type { Store } from '../port.js';
import { type CorpusDocument, type OnDamage, readDocuments } from '../read/documents.js';
import { type Filter, matcherOf } from '../read/filter.js';
import { selectAll, selectSince } from '../read/latest.js';
import type { Chunk, ChunkLimit } from './chunks/index.js';

export const DEFAULT_CHUNK_SIZE = 2000;
export const LEAST_CHUNK_SIZE = 50;
export const LEAST_CHUNK_TOKENS = 16;

export interface ExportOptions extends Filter {
  /** Only what changed above this seq: removals, then each document's latest state, then the next cursor. */
  since?: number;
  /** With `since`, stop after this many documents and removals; the cursor then leads to the rest. */
  limit?: number;
  /** With `false`, links keep their text and images their description, and lose their addresses. */
  links?: boolean;
  onDamage?: OnDamage;
}

export interface ChunkOptions {
  format?: 'documents' | 'chunks';
  /** The most characters in a chunk. Default 2,000. */
  chunkSize?: number;
  /** The most cl100k tokens in a chunk, in place of `chunkSize`. */
  chunkTokens?: number;
  /** How much of a chunk may repeat the one before, in the limit's unit. Default 0. */
  chunkOverlap?: number;
}

export interface ChunkRecord extends Chunk {
  type: 'chunk';
  /** Depends on the URL and the text alone. */
  id: string;
  url: string;
  title?: string;
  source: string;
  sources: string[];
  language?: string;
  meta?: Meta;
  /** Its place in the document, from 0. */
  index: number;
}

export type ExportRecord =
  | ({ type: 'document' } & Omit<CorpusDocument, 'anchors'>)
  | ChunkRecord
  /** With `since`, comes before a document's chunks. Its chunks with other ids are gone. */
  | { type: 'chunks'; url: string; seq: number; ids: string[] }
  | { type: 'removed'; url: string; key: string; seq: number }
  | { type: 'cursor'; cursor: number };

export async function exportRecords(
  store: Store,
  options: ExportOptions & ChunkOptions = {},
): Promise<{ cursor: number; records: AsyncGenerator<ExportRecord> }> {
  const { since, onDamage, format = 'documents' } = options;
  if (format !== 'documents' && format !== 'chunks') throw invalid('`format` must be "documents" or "chunks"');
  const limit = chunkLimitOf(options);
  const matches = matcherOf(options);
  const selection = await (since === undefined
    ? selectAll(store, matches)
    : selectSince(store, since, matches, options.limit));
  const split = format === 'chunks' ? (await import('./chunks/index.js')).splitIntoChunks : undefined;
  const strip = options.links === false ? (await import('./without-links.js')).withoutLinks : undefined;
  async function* records(): AsyncGenerator<ExportRecord> {
    for (const { url, key, seq } of selection.removals) yield { type: 'removed', url, key, seq };
    for await (const { anchors, ...document } of readDocuments(store, selection, onDamage)) {
      const markdown = strip?.(document.markdown) ?? document.markdown;
      if (!split) {
        yield { type: 'document', ...document, markdown };
        continue;
      }
      const { url, seq } = document;
      const chunks = chunkRecords(document, split(markdown, limit, anchors));
      if (since !== undefined) yield { type: 'chunks', url, seq, ids: chunks.map(({ id }) => id) };
      yield* chunks;
    }
    if (since !== undefined) yield { type: 'cursor', cursor: selection.cursor };
  }
  return { cursor: selection.cursor, records: records() };
}

function invalid(message: string): CorpusError {
  return new CorpusError('invalid-argument', message);
}

function chunkLimitOf({ chunkSize, chunkTokens, chunkOverlap: overlap = 0 }: ChunkOptions): ChunkLimit {
  if (chunkSize !== undefined && chunkTokens !== undefined)
    throw invalid('give `chunkSize` or `chunkTokens`, not both');
  const [name, unit, size, least] =
    chunkTokens === undefined
      ? (['chunkSize', 'characters', chunkSize ?? DEFAULT_CHUNK_SIZE, LEAST_CHUNK_SIZE] as const)
      : (['chunkTokens', 'tokens', chunkTokens, LEAST_CHUNK_TOKENS] as const);
  if (!Number.isInteger(size) || size < least) throw invalid(`\`${name}\` must be a whole number, ${least} or more`);
  if (!Number.isInteger(overlap) || overlap < 0 || overlap > size / 2)
    throw invalid(`\`chunkOverlap\` must be a whole number, at most half of the chunk's ${size} ${unit}`);
  return { unit, size, overlap };
}

function chunkRecords({ url, source, sources, meta, metadata }: CorpusDocument, chunks: Chunk[]): ChunkRecord[] {
  const idOf = chunkNamer(url);
  const shared = { url, title: metadata.title, source, sources, language: metadata.language, meta };
  return chunks.map((chunk, index) => ({ type: 'chunk', id: idOf(chunk.text), ...shared, index, ...chunk }));
}

/** A text that a document repeats is numbered from its second time. */
function chunkNamer(url: string): (text: string) => string {
  const prefix = digestOf(url);
  const seen = new Map<string, number>();
  return (text) => {
    const id = `${prefix}-${digestOf(text)}`;
    const times = (seen.get(id) ?? 0) + 1;
    seen.set(id, times);
    return times === 1 ? id : `${id}-${times}`;
  };
}
