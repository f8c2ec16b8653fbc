import { createHash } from 'node:crypto';
import { type Anchor, isSpelledBy, type Meta, type Metadata, pageNamedBy } from '@pagemill/core';
import { contentHash, type DocumentContent } from '@pagemill/corpus';
import { hostOf, stripTracking } from '@pagemill/sources';
import { maskVolatileText } from './volatile-text.js';

function steadyText(markdown: string, language?: string): string {
  return maskVolatileText(stripTracking(markdown), language);
}

/** Where the anchors are counts, and what they are called only where their headings spell it: a site may draw the rest anew. */
function steadyAnchors(markdown: string, anchors: Anchor[]): string | undefined {
  if (anchors.length === 0) return undefined;
  const lines = markdown.split('\n');
  return anchors
    .map(({ line, id }) => (pageNamedBy(id) || isSpelledBy(id, lines[line] ?? '') ? `${line}:${id}` : line))
    .join();
}

/** Either of a document's hashes, from its page's. */
export function hashWithMeta(hash: string, meta: Meta | undefined): string {
  return meta ? contentHash(hash, { meta }) : hash;
}

export function hashDocument({ markdown, metadata, anchors, meta }: DocumentContent): string {
  return hashWithMeta(hashPage(markdown, metadata, anchors), meta);
}

/** Both of a page's hashes, which share the costly part. */
export function hashesOf(markdown: string, metadata: Metadata, anchors?: Anchor[]): { hash: string; textHash: string } {
  const text = steadyText(markdown, metadata.language);
  return { hash: hashPage(markdown, metadata, anchors, text), textHash: hashText({ markdown, metadata }, text) };
}

/** A page has changed when this has. */
export function hashPage(
  markdown: string,
  metadata: Metadata,
  anchors: Anchor[] = [],
  text = steadyText(markdown, metadata.language),
): string {
  // Many sites stamp `modified` with the time of the request.
  const { modified: _, ...steady } = metadata;
  for (const field of ['image', 'icon', 'canonicalUrl'] as const) {
    if (steady[field]) steady[field] = stripTracking(`[](${steady[field]})`);
  }
  steady.description &&= maskVolatileText(steady.description, metadata.language);
  return contentHash(text, { ...steady, anchors: steadyAnchors(markdown, anchors) });
}

const WEB_LINK = /\]\(<?https?:\/\/([^/\s]+)([^\s)]*)/g;
const FILE_NAME = /[^/]+\.(?!(?:s?html?|xhtml|php|aspx?|jsp)$)[a-z\d]{1,5}$/i;

/**
 * Pages with the same `meta` are one document when this is equal, so it must cover all that keeps them apart.
 * The same link resolves differently from `/guide` and `/guide/`, so of a link within the host only the name of a file
 * or an image counts.
 */
export function hashText(
  { markdown, metadata }: Pick<DocumentContent, 'markdown' | 'metadata'>,
  steady = steadyText(markdown, metadata.language),
): string {
  const host = hostOf(metadata.url);
  const text = steady.replace(WEB_LINK, (link, linkHost: string, rest: string, at: number, whole: string) => {
    if (linkHost !== host) return link;
    const isImage = whole[whole.lastIndexOf('[', at) - 1] === '!';
    const path = isImage ? rest : rest.split(/[?#]/, 1)[0];
    const name = path.slice(path.lastIndexOf('/') + 1);
    return `](${isImage || (name.length < 256 && FILE_NAME.test(name)) ? name : ''}`;
  });
  // A page that has no heading is named by its title alone.
  const title = markdown.startsWith('#') ? '' : metadata.title;
  return createHash('sha256').update(`${host}\n${title}\n`).update(text).digest('base64url').slice(0, 20);
}
