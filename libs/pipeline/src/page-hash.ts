import { createHash } from 'node:crypto';
import type { Metadata } from '@pagemill/core';
import { contentHash } from '@pagemill/corpus';
import { hostOf, stripTracking } from '@pagemill/sources';
import { maskVolatileText } from './volatile-text.js';

function steadyText(markdown: string, language?: string): string {
  return maskVolatileText(stripTracking(markdown), language);
}

/** A page has changed when this has. */
export function hashPage(markdown: string, metadata: Metadata): string {
  // Many sites stamp `modified` with the time of the request.
  const { modified: _, ...steady } = metadata;
  for (const field of ['image', 'icon', 'canonicalUrl'] as const) {
    if (steady[field]) steady[field] = stripTracking(`[](${steady[field]})`);
  }
  steady.description &&= maskVolatileText(steady.description, metadata.language);
  return contentHash(steadyText(markdown, metadata.language), steady);
}

const WEB_LINK = /\]\(<?https?:\/\/([^/\s]+)([^\s)]*)/g;
const FILE_NAME = /[^/]+\.(?!(?:s?html?|xhtml|php|aspx?|jsp)$)[a-z\d]{1,5}$/i;

/**
 * Pages are one document when this is equal, so it must cover all that keeps them apart. The same link resolves
 * differently from `/guide` and `/guide/`, so of a link within the host only the name of a file or an image counts.
 */
export function hashText({ markdown, metadata }: { markdown: string; metadata: Metadata }): string {
  const host = hostOf(metadata.url);
  const text = steadyText(markdown, metadata.language).replace(
    WEB_LINK,
    (link, linkHost: string, rest: string, at: number, whole: string) => {
      if (linkHost !== host) return link;
      const isImage = whole[whole.lastIndexOf('[', at) - 1] === '!';
      const path = isImage ? rest : rest.split(/[?#]/, 1)[0];
      const name = path.slice(path.lastIndexOf('/') + 1);
      return `](${isImage || (name.length < 256 && FILE_NAME.test(name)) ? name : ''}`;
    },
  );
  // A page that has no heading is named by its title alone.
  const title = markdown.startsWith('#') ? '' : metadata.title;
  return createHash('sha256').update(`${host}\n${title}\n`).update(text).digest('base64url').slice(0, 20);
}
