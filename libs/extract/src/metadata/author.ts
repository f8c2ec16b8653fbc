import { findByline, soleMarkedAuthor } from './byline.js';
import type { Head } from './head.js';
import { microdataValues } from './microdata.js';
import { BYLINE_LABEL, givenNameFirst, isPersonName, joinNames, namesIn } from './names.js';
import type { Sources } from './sources.js';
import { keyOf } from './values.js';

const CATALOGUE_NAMES = ['citation_author', 'dc.creator', 'dcterms.creator'];
const AUTHOR_NAMES = [
  'citation_author',
  'article:author',
  'og:article:author',
  'parsely-author',
  'sailthru.author',
  'byl',
  'author',
  'dc.creator',
  'dcterms.creator',
];

export function findAuthor(sources: Sources): string | undefined {
  // Many sites name themselves in every page's head, and the writer only in the byline.
  let site: string[] = [];
  for (const names of declaredNames(sources)) {
    const writers = names.filter((name) => !sources.isSite(name));
    if (writers.length > 0) return joinNames(writers.length === 1 ? fullName(writers[0], sources) : writers);
    if (site.length === 0) site = names;
  }
  const byline = findByline(sources);
  const writers = byline.length > 0 ? byline : soleMarkedAuthor(sources);
  return joinNames(writers.length > 0 ? writers : site);
}

function* declaredNames(sources: Sources): Generator<string[]> {
  const { head, linked } = sources;
  yield linked.authors.flatMap(namesIn);
  for (const name of AUTHOR_NAMES) {
    const values = head.all(name);
    if (values.length > 0)
      yield (CATALOGUE_NAMES.includes(name) ? values.map(givenNameFirst) : values).flatMap(namesIn);
  }
  yield namesIn(twitterByline(head));
  yield microdataValues(sources, /(?:^|\s)(?:author|creator)\b/).flatMap(namesIn);
}

function twitterByline(head: Head): string | undefined {
  const label = head.first(['twitter:label1']);
  return label && label.replace(BYLINE_LABEL, '') === '' ? head.first(['twitter:data1']) : undefined;
}

/** A declared name of one word is often an account, such as `abyrne` or `Ada`, which the byline spells out. */
function fullName(name: string, sources: Sources): string[] {
  if (name.includes(' ')) return [name];
  const byline = findByline(sources);
  const isAccount = name === name.toLowerCase();
  const spellsItOut = (other: string): boolean =>
    isPersonName(other) && (isAccount || keyOf(other).includes(keyOf(name)));
  return byline.some(spellsItOut) ? byline : [name];
}
