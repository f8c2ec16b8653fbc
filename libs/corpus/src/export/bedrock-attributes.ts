import type { CorpusDocument } from '../read/documents.js';

/** Bedrock takes 10 KB of metadata, but only 1 KB where its vectors are kept in S3. Only a long URL or `meta` goes past that. */
const METADATA_AIM = 1000;
const METADATA_LIMIT = 10_000;
const LONGEST_TEXT = 300;
/** A page sets most of these itself, so none may pass for a user's field of the same name. */
const OWN_NAMES = /^(?:meta_|(?:url|hostname|language|date|fetched|title|sources?|author|sitename|description)$)/;

/** Attributes are added in order of worth while they fit; texts are cut to fit. `meta` is whole, or there is no file. */
export function sidecarOf({ url, source, sources, fetched, metadata, meta = {} }: CorpusDocument): string | undefined {
  const { title, hostname, language, date, author, sitename, description } = metadata;
  const metadataAttributes: Record<string, string | string[]> = Object.fromEntries(
    Object.entries(meta).map(([name, values]) => [OWN_NAMES.test(name) ? `meta_${name}` : name, values]),
  );
  const text = (): string => JSON.stringify({ metadataAttributes });
  const add = (name: string, value: string | string[] | undefined, limit: number): boolean => {
    if (!value) return true;
    metadataAttributes[name] = value;
    if (Buffer.byteLength(text()) <= limit) return true;
    delete metadataAttributes[name];
    return false;
  };
  if (Buffer.byteLength(text()) > METADATA_LIMIT - METADATA_AIM) return undefined;
  add('url', url, METADATA_LIMIT - METADATA_AIM);
  const limit = Math.max(METADATA_AIM, Buffer.byteLength(text()) + METADATA_AIM / 2);
  for (const [name, value] of Object.entries({ hostname, language, date, fetched })) add(name, value, limit);
  if (sources.length > 1) add('sources', sources, limit);
  for (const [name, value = ''] of Object.entries({ title, source, author, sitename, description })) {
    const characters = [...value.slice(0, 2 * LONGEST_TEXT)].slice(0, LONGEST_TEXT);
    // Half a source's name would match no filter.
    const shorten = (): unknown => characters.splice(name === 'source' ? 0 : Math.floor(characters.length * 0.8));
    while (!add(name, characters.join(''), limit)) shorten();
  }
  return text();
}
