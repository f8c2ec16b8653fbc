import { Parser } from 'htmlparser2';
import type { Findings } from '../findings.js';
import { MAX_URL_LENGTH, parseUrl, resolveUrl } from '../urls/parse.js';
import { type Sniff, type TextParser, textReader } from './reader.js';

/** The root element of each kind of file, and the element of its entries. */
const XML_ROOTS = new Map([
  ['urlset', 'url'],
  ['sitemapindex', 'sitemap'],
  ['rss', 'item'],
  ['rdf', 'item'],
  ['feed', 'entry'],
]);

const MAX_NESTING = 256;
const MARKUP = /^<(?:[?!]|[a-z][\w.-]*(?::[a-z][\w.-]*)?(?:\s|\/?>))/i;
/** RFC 4287 lets a relation be written as a name or as its full IRI. */
const ALTERNATE = /^\s*(?:https?:\/\/www\.iana\.org\/assignments\/relation\/)?alternate\s*$/i;

export const sniff: Sniff = ({ start, url, namedAs }) => {
  // llms.txt may open with a tag or a comment.
  if (!MARKUP.test(start) || (namedAs.includes('markdown') && !/<(?:!doctype|html)/i.test(start))) return undefined;
  const root = /<(?:[\w.-]+:)?([a-z][\w.-]*)/i.exec(start.replace(/<!--.*?(?:-->|$)/gs, ''))?.[1].toLowerCase() ?? '';
  // A file that breaks off before its root is a damaged sitemap, not a page.
  if (XML_ROOTS.has(root) || (root === '' && !url)) return textReader((findings) => xmlParser(findings, url));
  return { instead: 'it is HTML, or XML that is neither a sitemap nor a feed' };
};

/** Of an entry's alternates, the HTML one is its page, and one with no type probably is. */
function rankOf(type: string | undefined): number {
  return type === undefined ? 1 : /html/i.test(type) ? 2 : 0;
}

/** Reads a sitemap, a sitemap index, RSS or Atom. Declared entities are never expanded. */
function xmlParser(findings: Findings, url: string | undefined): TextParser {
  /** The base URL in force in each open element. */
  const bases: (string | undefined)[] = [];
  let entryName: string | undefined;
  let prefix = '';
  let closed = false;
  let entries = 0;
  let entryDepth = -1;
  let link: string | undefined;
  let linkBase: string | undefined;
  let linkRank = 0;
  let permalink: string | undefined;
  let reading: 'link' | 'permalink' | undefined;
  let text = '';

  function openInEntry(name: string, attributes: Record<string, string>): void {
    text = '';
    if (name === 'link' && attributes.href !== undefined) {
      const rank = rankOf(attributes.type);
      if (!ALTERNATE.test(attributes.rel ?? 'alternate') || (link !== undefined && rank <= linkRank)) return;
      [link, linkBase, linkRank] = [attributes.href, bases.at(-1), rank];
    }
    if (link !== undefined) return;
    [linkBase, linkRank] = [bases.at(-1), Infinity];
    if (name === 'loc' || name === 'link') reading = 'link';
    else if (name === 'id' || (name === 'guid' && attributes.ispermalink !== 'false')) reading = 'permalink';
  }

  function closeEntry(): void {
    const written = link ?? (/^https?:/.test(permalink ?? '') ? permalink : undefined);
    const isSitemap = entryName === 'url' || entryName === 'sitemap';
    entryDepth = -1;
    if (written === undefined) {
      // A feed's item may well have no page.
      if (isSitemap) findings.malformed(`entry ${entries}`, 'it has no <loc>');
      return;
    }
    const found =
      (isSitemap ? parseUrl(written) : undefined) ??
      (isSitemap && /\s/.test(written) ? undefined : resolveUrl(written, linkBase));
    if (!found) findings.notUrl(`entry ${entries}`, written, entryName === 'sitemap' ? 'unreadable' : 'malformed');
    else if (entryName === 'sitemap') findings.sitemaps.push(found);
    else findings.add(found);
  }

  const parser = new Parser(
    {
      onopentag(tag, attributes): void {
        if (bases.length === 0) {
          const local = tag.slice(tag.indexOf(':') + 1);
          if (!XML_ROOTS.has(local) && closed) return void bases.push(url);
          entryName = XML_ROOTS.get(local);
          prefix = local === 'rdf' ? '' : tag.slice(0, -local.length);
          closed = false;
        }
        const base = bases.length > 0 ? bases.at(-1) : url;
        const declared = attributes['xml:base'];
        if (bases.push(declared ? resolveUrl(declared, base) : base) > MAX_NESTING) {
          throw new Error(`its elements nest more than ${MAX_NESTING} deep`);
        }
        // Other prefixes mark extensions, such as `image:loc` and `atom:link`.
        const name = prefix && tag.startsWith(prefix) ? tag.slice(prefix.length) : tag;
        if (name === entryName && (entryDepth < 0 || bases.length === entryDepth + 1)) {
          if (entryDepth >= 0) closeEntry();
          entries++;
          entryDepth = bases.length;
          link = permalink = undefined;
        } else if (bases.length === entryDepth + 1) {
          openInEntry(name, attributes);
        }
      },
      ontext(data): void {
        if (reading && text.length <= 2 * MAX_URL_LENGTH) text += data;
      },
      onclosetag(): void {
        if (reading === 'link') link = text.trim() || undefined;
        else if (reading) permalink = text.trim();
        reading = undefined;
        if (bases.length === entryDepth) closeEntry();
        bases.pop();
        closed ||= bases.length === 0;
      },
    },
    { xmlMode: true, lowerCaseTags: true, lowerCaseAttributeNames: true },
  );

  return {
    write: (piece) => parser.write(piece),
    // The parser is not ended, as it would close the open elements and pass half a URL for a whole one.
    end(cut): void {
      if (closed || cut) return;
      const where =
        entryDepth >= 0 ? `in entry ${entries}` : entries > 0 ? `after entry ${entries}` : 'before any entry';
      throw new Error(`its XML breaks off ${where}`);
    },
  };
}
