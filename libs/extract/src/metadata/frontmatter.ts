import type { Deadline } from '../deadline.js';
import { load } from '../lazy.js';
import { parseDate } from './dates.js';
import type { Fields } from './index.js';
import { cleanValue, languageTag } from './values.js';

const FRONTMATTER = /^\s*---[ \t]*\n((?:[^\n]*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|$)/;
const LONGEST_FRONTMATTER = 64 * 1024;

export interface Frontmatter {
  fields: Fields;
  noindex: boolean;
  body: string;
}

/** Reads a Markdown page's YAML frontmatter into our fields. What is not a YAML mapping stays in the body. */
export function splitFrontmatter(text: string, deadline: Deadline): Frontmatter {
  // Pasted text brings no-break spaces, which YAML does not take for spaces.
  const match = FRONTMATTER.exec(text.slice(0, LONGEST_FRONTMATTER).replaceAll('\xa0', ' '));
  const entries = match && parseMapping(match[1], deadline);
  if (!entries) return { fields: {}, noindex: false, body: text };
  const values = new Map(entries.map(([key, value]) => [key.toLowerCase().replace(/[-_:]/g, ''), value]));
  const first = (keys: string): string | undefined =>
    keys.split(' ').flatMap((key) => cleanValue(values.get(key)) ?? [])[0];
  const authors = [values.get('author') ?? values.get('authors')]
    .flat()
    .flatMap((author) => cleanValue((author as { name?: unknown } | undefined)?.name ?? author) ?? []);
  const language = languageTag(first('language lang locale'));
  return {
    fields: {
      title: first('title ogtitle'),
      author: authors.join('; ') || undefined,
      date: ['date', 'published', 'datepublished', 'publishdate', 'pubdate', 'created']
        .map((key) => parseDate(first(key), language))
        .find(Boolean),
      modified: parseDate(first('modified updated lastmod lastmodified lastupdated datemodified'), language),
      description: first('description summary excerpt ogdescription'),
      sitename: first('sitename site'),
      canonicalUrl: first('canonicalurl canonical'),
      icon: first('icon favicon'),
      image: first('image ogimage coverimage cover'),
      language,
    },
    noindex: first('noindex') === 'true' || /\b(?:noindex|none)\b/i.test(first('robots') ?? ''),
    body: text.slice(match[0].length),
  };
}

function parseMapping(source: string, deadline: Deadline): [string, unknown][] | undefined {
  const { parse } = load('yaml');
  // People type `title: Glue: a history`, which YAML forbids and some site generators allow.
  const quoted = source.replace(/^([\w-]+: )([^\s"'[{|>].*: .*)$/gm, (_, key, value) => key + JSON.stringify(value));
  return deadline.enforce(() => {
    try {
      // The failsafe schema leaves every value a string, so a title of 1984 or "no" stays what it is.
      const value: unknown = parse(quoted, { schema: 'failsafe', uniqueKeys: false, logLevel: 'error' });
      return typeof value === 'object' && value !== null && !Array.isArray(value) ? Object.entries(value) : undefined;
    } catch {
      return undefined;
    }
  });
}
