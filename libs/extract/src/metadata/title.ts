import { once } from '../once.js';
import { Flag } from '../scan/page.js';
import { Tag } from '../scan/tags.js';
import { findDate } from './dates.js';
import { ELEMENT_BREAK, firstKeptText, shownText } from './lines.js';
import { SEPARATOR } from './site.js';
import type { Sources } from './sources.js';
import { cleanValue, keyOf } from './values.js';

export interface Title {
  title: string | undefined;
  /** The heading that stands at the top of the content, or -1. */
  heading: number;
}

type TitleSources = Pick<Sources, 'page' | 'head' | 'linked' | 'kept' | 'isSite'>;

interface Heading {
  node: number;
  text: string;
  isOneText: boolean;
}

const KICKER = /kicker|overline|eyebrow|dachzeile|topline|(?:pre|sur|super)-?(?:title|head)|titleheader|label|prefix/i;
const HEADLINE = /(?:headline|title)(?:$|\s)/i;
const LEADING_DATE = /^\d\S* ?\S* ?\d{4}(?: [-–|]|:)? (?=\S+ \S+ \S)/;
const MOST_TOP_HEADINGS = 20;
const MOST_OTHER_HEADINGS = 6;

/**
 * The declared title, less the site's name. A site words that for search engines and wraps it in section names, so
 * where a heading says the same thing, the heading's wording is taken.
 */
export function findTitle(sources: TitleSources): Title {
  const { title, heading } = matchTitle(sources);
  const headline = heading < 0 ? undefined : withoutKicker(sources.page, heading);
  const isOfTitle = headline !== undefined && keyOf(title ?? '').endsWith(keyOf(headline));
  return {
    title: isOfTitle ? headline : title?.replace(LEADING_DATE, (date) => (findDate(date) ? '' : date)),
    heading,
  };
}

function matchTitle(sources: TitleSources): Title {
  const { page, head, linked, kept, isSite } = sources;
  const declared = [
    head.first(['citation_title']),
    linked.headline,
    head.first(['og:title']),
    head.first(['twitter:title']),
    head.first(['dc.title', 'dcterms.title']),
    linked.isArticle ? linked.name : undefined,
    head.title,
  ].filter((title) => title !== undefined);
  const titles = [...new Set(declared)].filter(
    (title) => !isSite(title) && !/^(?:home|start(?:seite)?|index)$/i.test(title),
  );
  const title = titles.length > 0 ? withoutSite(titles[0], isSite) : undefined;
  const parts = once(() =>
    titles.map((text) =>
      text
        .split(SEPARATOR)
        .filter((_, index) => index % 2 === 0)
        .map(keyOf),
    ),
  );
  const titleKey = keyOf(title ?? '');

  let main: Heading | undefined;
  let reworded: Heading | undefined;
  for (const node of likelyHeadings(sources)) {
    const heading = headingAt(sources, node);
    if (!heading) continue;
    const key = keyOf(heading.text);
    if (key !== titleKey && namesWholeWork(sources, node, key, parts()[0])) continue;
    // A heading that holds the whole title adds only a kicker, a date or a subtitle to it.
    const holdsTitle = titleKey.length > 20 ? key.includes(titleKey) : key === titleKey;
    const echoed = key === titleKey ? 0 : parts().findIndex((keys) => isRunOf(key, keys, page.tag(node) === Tag.H1));
    if (
      page.tag(node) === Tag.H1 &&
      key.length > 15 &&
      [title, head.title].some((text) => text?.endsWith(`: ${heading.text}`))
    )
      return { title: heading.text, heading: node };
    if (title && (holdsTitle || echoed >= 0)) {
      const isConfirmed = titles[0] !== linked.headline && heading.text.split(' ').length > 4;
      const isSame = echoed === 0 || (echoed > 0 && (isConfirmed || sharedWords(heading.text, title) > 0.3));
      const continuesIt = echoed < 0 && heading.isOneText && page.tag(node) === Tag.H1 && key.startsWith(titleKey);
      return { title: (isSame || continuesIt) && key !== titleKey ? heading.text : title, heading: node };
    }
    const isTop = page.tag(node) === Tag.H1;
    if (isTop) main ??= heading;
    if (title && !reworded && (isTop || !main) && sharedWords(heading.text, title) > (isTop ? 0.5 : 0.75))
      reworded = heading;
  }
  if (reworded) {
    const isHeadline = titles[0] === linked.headline && titles[0] !== head.title;
    return {
      title: page.tag(reworded.node) === Tag.H1 && !isHeadline ? reworded.text : title,
      heading: reworded.node,
    };
  }
  const opening = openingHeading(sources);
  // Some sites give every page one `title`. It then has no word in common with the heading.
  if (opening?.text.includes(' ') && title && declared.length === 1 && !hasWordOf(opening.text, title))
    return { title: opening.text, heading: opening.node };
  const firstKept = main ? undefined : page.landmarks.headings.find((node) => kept[node]);
  const first = main ?? (firstKept === undefined ? undefined : headingAt(sources, firstKept));
  return { title: title ?? first?.text ?? declared[0], heading: (title ? main : first)?.node ?? -1 };
}

/** Whether a heading gives the last part of the title, a manual's name, while a heading in the content gives the first. */
function namesWholeWork(sources: TitleSources, node: number, key: string, parts: string[] | undefined): boolean {
  if (!parts || parts.length < 2 || key !== parts.at(-1)) return false;
  const { page, kept } = sources;
  const next = page.landmarks.headings.find((other) => other > node && kept[other]);
  return next !== undefined && keyOf(headingAt(sources, next)?.text ?? '') === parts[0];
}

/** The `h1`, or the box called a title, that the content starts with. */
function openingHeading(sources: TitleSources): Heading | undefined {
  const { page, kept } = sources;
  let node = firstKeptText(page, kept, 1);
  for (let depth = 0; depth < 3 && node > 0; depth++) {
    node = page.parent(node);
    if (page.tag(node) === Tag.H1 || (page.tag(node) === Tag.Div && page.hasClass(node, 'title')))
      return headingAt(sources, node);
  }
  return undefined;
}

function hasWordOf(text: string, other: string): boolean {
  const words = new Set(other.split(/[\s:/-]+/).map(keyOf));
  return text.split(/[\s:/-]+/).some((word) => word.length > 3 && words.has(keyOf(word))) || words.has(keyOf(text));
}

/** The headline proper, where a heading sets a kicker or a label before it in an element of its own. */
function withoutKicker(page: TitleSources['page'], heading: number): string | undefined {
  if (page.end(heading) <= heading + 2) return undefined;
  const marked = shownText(page, heading, ELEMENT_BREAK.trim())?.split(ELEMENT_BREAK.trim());
  const headline = cleanValue(marked?.at(-1));
  if (!marked || marked.length < 2 || !headline || headline.split(' ').length < 3) return undefined;
  if (marked[0].trim().split(' ').length > 5) return undefined;
  let last = page.end(heading) - 1;
  while (page.tag(last) !== Tag.Text || page.has(last, Flag.Blank)) last--;
  let hasKicker = page.parent(last) !== heading && HEADLINE.test(page.classOf(page.parent(last)));
  for (let node = heading + 1; node < last; node++)
    hasKicker ||= page.end(node) <= last && KICKER.test(page.classOf(node));
  return hasKicker ? headline : undefined;
}

function headingAt({ page, isSite }: TitleSources, node: number): Heading | undefined {
  const marked = shownText(page, node, ELEMENT_BREAK.trim());
  // Elements that only a style sheet sets apart, such as a kicker and its headline, meet without a space.
  const joined = marked?.includes('¦')
    ? marked.replace(/(?<=[a-zß-ÿ\d)]{2})¦(?=[A-ZÀ-Þ„“"][^¦]* )/g, ' ').replaceAll('¦', '')
    : marked;
  const text = cleanValue(joined?.replace(/\s*(?:[¶§]|🔗)$|\s+#$/, ''));
  if (!text || text.length > 300 || keyOf(text) === '' || isSite(text) || isSiteHeading(page, node)) return undefined;
  return { node, text: withoutSite(text, isSite, false), isOneText: !/\S\s*¦\s*\S/.test(marked ?? '') };
}

/** A blog's name, as a heading that links to its front page. */
function isSiteHeading(page: TitleSources['page'], node: number): boolean {
  if (/(?:site|blog)-?(?:title|name)|logo/i.test(`${page.classOf(node)} ${page.attribute(node, 'id')}`)) return true;
  const link = [node + 1, node + 2, page.parent(node)].find(
    (near) => near < page.end(node) && page.tag(near) === Tag.A,
  );
  return link !== undefined && /^(?:https?:\/\/[^/]+\/?|\/)(?:blog\/?)?$/.test(page.attribute(link, 'href') ?? '');
}

/** Every `h1`, those in the content first, then the other headings by how near they are to the content's start. */
function* likelyHeadings({ page, kept }: TitleSources): Generator<number> {
  const { headings } = page.landmarks;
  const top = headings.filter((node) => page.tag(node) === Tag.H1);
  yield* top.sort((a, b) => kept[b] - kept[a]).slice(0, MOST_TOP_HEADINGS);
  const start = firstKeptText(page, kept, 1);
  const others = headings.filter((node) => page.tag(node) !== Tag.H1 && Math.abs(node - start) < 1000);
  yield* others.sort((a, b) => Math.abs(a - start) - Math.abs(b - start)).slice(0, MOST_OTHER_HEADINGS);
}

/** Whether a heading is a title less whole parts, such as the site's or a section's name. */
function isRunOf(key: string, parts: string[], isTop: boolean): boolean {
  const whole = parts.join('');
  if (!whole.includes(key)) return false;
  return parts.some((_, from) => {
    let run = '';
    for (let to = from; to < parts.length && run.length < key.length; to++) run += parts[to];
    return run === key && (from === 0 ? isTop || key.length > 10 : key.length * (isTop ? 2 : 3) > whole.length);
  });
}

/** The share of the shorter text's words that the other has too. One word in common counts for nothing. */
function sharedWords(a: string, b: string): number {
  const [first, second] = [a, b].map(
    (text) =>
      new Set(
        text
          .split(/[\s-]+/)
          .map(keyOf)
          .filter((word) => word.length > 1),
      ),
  );
  const shared = [...first].filter((word) => second.has(word)).length;
  return shared < 2 ? 0 : shared / Math.min(first.size, second.size);
}

function withoutSite(title: string, isSite: (text: string) => boolean, barEndsIt = true): string {
  const pieces = title.split(SEPARATOR);
  if (pieces.length < 3)
    return title.replace(/^([^:]+): /, (all, prefix) => (barEndsIt && /\./.test(prefix) && isSite(prefix) ? '' : all));
  const at = pieces.findIndex(
    (piece, index) =>
      index > 0 && index % 2 === 0 && index < 20 && (isSite(piece) || isSite(pieces.slice(index).join(''))),
  );
  if (at > 0) pieces.length = at - 1;
  else if (barEndsIt && isSite(pieces[0])) pieces.splice(0, 2);
  // A dash may be part of a title, but a bar is not.
  else if (barEndsIt && /[|｜│]/.test(pieces[pieces.length - 2]) && pieces[0]) pieces.length -= 2;
  return pieces.join('').trim() || title;
}
