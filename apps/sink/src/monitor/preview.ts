import { keyFor, parseDocument, type Store } from '@pagemill/corpus';
import { normalizeUrl, parseUrl } from '@pagemill/sources';
import type { DocumentView } from '../overview.js';

const MAX_CHARACTERS = 200_000;

/** Reads a document by its URL. The key is worked out here, so no request can name another file. */
export async function previewDocument(store: Store, typed: string): Promise<Response> {
  const parsed = parseUrl(typed);
  if (!parsed) return Response.json({ error: 'That is not an http or https URL.' }, { status: 400 });
  const url = normalizeUrl(parsed);
  const key = keyFor(url);
  const stored = await store.get(key);
  if (!stored)
    return Response.json(
      { error: `No document is stored for ${url}. To learn why, run pagemill status --url.` },
      { status: 404 },
    );

  const { markdown, metadata, hash, fetched, requestedUrl } = parseDocument(stored.toString());
  const fields = Object.entries({ ...metadata, requestedUrl, contentHash: hash, fetched })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => [name.replace(/[A-Z]/g, '-$&').toLowerCase(), String(value)]);
  return Response.json({
    url,
    key,
    frontmatter: Object.fromEntries(fields),
    markdown: markdown.slice(0, MAX_CHARACTERS),
    truncated: markdown.length > MAX_CHARACTERS,
  } satisfies DocumentView);
}
