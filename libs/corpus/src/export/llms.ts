import { basename } from 'node:path';
import { Scratch } from '@pagemill/tables';
import type { Store } from '../port.js';
import { type CorpusDocument, type OnDamage, readDocuments } from '../read/documents.js';
import { type Filter, matcherOf } from '../read/filter.js';
import { selectAll } from '../read/latest.js';
import type { ManifestEntry } from '../records.js';
import { inlineText, splitTitle } from './markdown-text.js';

export interface LlmsOptions extends Filter {
  /** Each document's text, not only a link to it. */
  full: boolean;
  /** Default: the one host, or else the corpus's folder name. */
  title?: string;
  onDamage?: OnDamage;
}

const withoutScheme = (url: string): string => url.slice(url.indexOf('//') + 2);
const hostOf = (url: string): string => withoutScheme(url).split('/', 1)[0];

/** `llms.txt` or `llms-full.txt`: a head, then one string for each document, in the order of their URLs. */
export async function* exportLlms(store: Store, options: LlmsOptions): AsyncGenerator<string> {
  const scratch = new Scratch();
  try {
    yield* llmsTexts(store, options, scratch);
  } finally {
    scratch.close();
  }
}

async function* llmsTexts(store: Store, options: LlmsOptions, scratch: Scratch): AsyncGenerator<string> {
  const { full, title, onDamage } = options;
  const { entries, ...selection } = await selectAll(store, matcherOf(options));
  const [sorted, hosts] = [scratch.sorter<ManifestEntry>(), scratch.orderedTable<string>()];
  for await (const entry of entries) {
    sorted.add(withoutScheme(entry.url), entry);
    if (!hosts.has(hostOf(entry.url))) hosts.set(hostOf(entry.url), hostOf(entry.url));
  }
  const [onlyHost] = hosts.size === 1 ? hosts.values() : [];
  const name = title ?? onlyHost ?? basename(store.location);
  const origin = onlyHost ?? `${hosts.size} sites`;
  yield `# ${inlineText(name)}\n\n> ${sorted.length} page${sorted.length === 1 ? '' : 's'} from ${inlineText(origin)}.\n`;
  let section: string | undefined;
  for await (const document of readDocuments(store, { ...selection, entries: sorted }, onDamage)) {
    const host = hostOf(document.url);
    if (full) yield page(document);
    else yield `${host === section ? '' : `\n## ${inlineText(host)}\n\n`}${link(document)}`;
    section = host;
  }
}

function destination(url: string): string {
  return url.replace(/[()<>\\\s]/g, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`);
}

function link({ url, metadata: { title, description = '' } }: CorpusDocument): string {
  const note = inlineText(description);
  return `- [${inlineText(title ?? url)}](${destination(url)})${note && `: ${note}`}\n`;
}

function page(document: CorpusDocument): string {
  const [heading, body] = splitTitle(document);
  return `\n---\n\n${heading}\n\nSource: <${destination(document.url)}>\n\n${body}\n`;
}
