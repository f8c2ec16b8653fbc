import { createHash } from 'node:crypto';
import type { Anchor, Meta, Metadata } from '@pagemill/core';
import { CorpusError } from './errors.js';

/** What a document's file holds. */
export interface DocumentContent {
  /** Without frontmatter. */
  markdown: string;
  metadata: Metadata;
  hash: string;
  fetched: string;
  /** The URL that was asked for, where it redirected. */
  requestedUrl?: string;
  /** The user's own fields. */
  meta?: Meta;
  /** In the order of their lines. */
  anchors?: Anchor[];
}

/** JSON leaves these bare, but YAML forbids them or, in version 1.1, breaks the line at them. */
const UNPRINTABLE = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;
const LONE_SURROGATE = /\p{Surrogate}/gu;
const FENCE = '---\n';

/** A YAML block between `---` lines. Every string is double-quoted, in the syntax that JSON and YAML share. */
export function frontmatter(metadata: object): string {
  return `${FENCE}${fieldLines(metadata)}${FENCE}`;
}

export function formatDocument(document: DocumentContent): string {
  const { markdown, metadata, hash, fetched, requestedUrl, meta } = document;
  // One string, since many loaders of frontmatter take only flat values.
  const anchors = document.anchors?.map(({ line, id }) => `${line}:${id}`).join(' ') || undefined;
  return `${FENCE}${fieldLines(metadata)}${fieldLines({ requestedUrl, meta, contentHash: hash, fetched, anchors })}${FENCE}\n${markdown}\n`;
}

/** The inverse of `formatDocument`; it is no general YAML reader. */
export function parseDocument(text: string): DocumentContent {
  const end = text.indexOf(`\n${FENCE}`);
  const fields: Record<string, unknown> = {};
  if (text.startsWith(FENCE) && end > 0) {
    for (const line of text.slice(FENCE.length, end).split('\n')) {
      const colon = line.indexOf(': ');
      const name = line.slice(0, colon).replace(/-([a-z])/g, (_, letter: string) => letter.toUpperCase());
      try {
        fields[name] = JSON.parse(line.slice(colon + 2));
      } catch (cause) {
        throw new CorpusError('damaged', 'its frontmatter is not as pagemill wrote it', { cause });
      }
    }
  }
  const { contentHash: hash, fetched, requestedUrl, anchors, meta, ...metadata } = fields;
  if (typeof hash !== 'string' || typeof fetched !== 'string' || typeof metadata.url !== 'string') {
    throw new CorpusError('damaged', 'it lacks the frontmatter of a pagemill document');
  }
  return {
    markdown: text.slice(end + FENCE.length + 2, text.endsWith('\n') ? -1 : undefined),
    metadata: { ...metadata, url: metadata.url },
    hash,
    fetched,
    ...(typeof requestedUrl === 'string' && { requestedUrl }),
    ...(meta !== undefined && { meta: meta as Meta }),
    ...(typeof anchors === 'string' && { anchors: parseAnchors(anchors) }),
  };
}

function parseAnchors(text: string): Anchor[] {
  return [...text.matchAll(/(\d+):(\S+)/g)].map(([, line, id]) => ({ line: Number(line), id }));
}

/** Covers the Markdown and the metadata, in whatever order its fields come. */
export function contentHash(markdown: string, metadata: object): string {
  const fields = JSON.stringify(Object.fromEntries(Object.entries(metadata).sort(([a], [b]) => (a < b ? -1 : 1))));
  return createHash('sha256').update(fields).update(markdown).digest().toString('hex', 0, 16);
}

function fieldLines(fields: object): string {
  let lines = '';
  for (const [name, value] of Object.entries(fields)) {
    if (value === undefined) continue;
    lines += `${name.replace(/[A-Z]/g, '-$&').toLowerCase()}: ${scalar(value)}\n`;
  }
  return lines;
}

function scalar(value: unknown): string {
  return JSON.stringify(typeof value === 'string' ? value.replace(LONE_SURROGATE, '\ufffd') : value).replace(
    UNPRINTABLE,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

const LISTED_TITLE_LENGTH = 200;

/** A document's title as lists give it, read from its file's first line. Empty where it has none. */
export function titleIn(text: string): string {
  const quoted = /^---\ntitle: (".*")\n/.exec(text)?.[1];
  return quoted ? (JSON.parse(quoted) as string).slice(0, LISTED_TITLE_LENGTH) : '';
}
