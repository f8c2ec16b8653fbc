import type { Page } from '../../scan/page.js';
import { Tag, tagNames, tagSet } from '../../scan/tags.js';
import { Style } from '../content.js';
import { shortText } from './characters.js';

const stylesByTag = new Uint8Array(tagNames.length);
for (const tag of [Tag.B, Tag.Strong]) stylesByTag[tag] = Style.strong;
for (const tag of [Tag.I, Tag.Em, Tag.Cite, Tag.Dfn, Tag.Var]) stylesByTag[tag] = Style.emphasis;
for (const tag of [Tag.S, Tag.Del, Tag.Strike]) stylesByTag[tag] = Style.strike;
stylesByTag[Tag.Sup] = Style.superscript;
stylesByTag[Tag.Sub] = Style.subscript;

/** Raised text that means the same on the line: ordinals, trade marks and bracketed citations. */
const READS_LEVEL = /^(?:st|nd|rd|th|e|er|re|ème|[®™©℠*†‡°,\s]*|\[.*\])$/;
const CONTROL_CLASS =
  /mw-editsection|headerlink|material-(?:icons|symbols)|copy-?(?:button|btn|code)|(?:btn|code)-copy/i;
const FIELD_CLASS = /name|title|date|label|value|price|count|tag|badge|meta|author|time|unit|field|size|type/i;
const TOOLTIP = /(?:^|[\s_-])tooltip[-_]{0,2}(?:text|content|body|inner)(?:\s|$)/i;
const boxTags = tagSet('a span button label time small other b strong');

/** The styles that an inline element turns on. */
export function styleOf(page: Page, node: number): number {
  const tag = page.tag(node);
  if (tag === Tag.Sup) return isLevel(page, node) ? 0 : Style.superscript;
  if (tag !== Tag.Span && tag !== Tag.B) return stylesByTag[tag];
  // Word processors export formatting as inline CSS, and wrap whole documents in a `b` that is not bold.
  const css = page.attribute(node, 'style');
  if (css === undefined) return stylesByTag[tag];
  if (tag === Tag.B) return /font-weight:\s*(?:normal|400)/.test(css) ? 0 : Style.strong;
  return (
    (/font-weight:\s*(?:bold|[6-9]00)/.test(css) ? Style.strong : 0) |
    (/font-style:\s*italic/.test(css) ? Style.emphasis : 0) |
    (css.includes('line-through') ? Style.strike : 0) |
    (/vertical-align:\s*super/.test(css) && !isLevel(page, node) ? Style.superscript : 0) |
    (/vertical-align:\s*sub/.test(css) ? Style.subscript : 0)
  );
}

function isLevel(page: Page, sup: number): boolean {
  const parent = page.parent(sup);
  if (page.tag(parent) === Tag.A && parent === sup - 1 && page.end(parent) === page.end(sup)) return true;
  const text = shortText(page, sup);
  if (text === undefined || READS_LEVEL.test(text)) return true;
  for (let node = sup + 1; node < page.end(sup); node++) if (page.tag(node) === Tag.A) return true;
  return false;
}

/** Controls and icon fonts, whose text a reader never takes for content. In a table an icon is a value. */
export function isControl(page: Page, node: number, classes: string, inTable: boolean): boolean {
  if (
    page.tag(node) === Tag.Button &&
    /^cop(?:y|ied)\b/i.test(shortText(page, node) || (page.attribute(node, 'title') ?? ''))
  )
    return true;
  if (classes === '' || !CONTROL_CLASS.test(classes) || (inTable && classes.includes('material-'))) return false;
  // Some themes put the whole heading inside its permalink.
  const longest = classes.includes('headerlink') ? 2 : 40;
  return (shortText(page, node)?.length ?? Number.POSITIVE_INFINITY) <= longest;
}

/**
 * Whether a node that touches the element before it is really set apart by CSS, like the tags in
 * `<a>News</a><a>Sport</a>` or the label and value in `<span>Price</span><span>12</span>`.
 */
export function standsApart(page: Page, node: number, before: string): boolean {
  const parent = page.parent(node);
  let sibling = node - 1;
  while (sibling > parent && page.parent(sibling) !== parent) sibling = page.parent(sibling);
  if (sibling === parent || !boxTags[page.tag(sibling)]) return false;
  let first = node;
  while (first < page.end(node) && first < node + 8 && page.tag(first) !== Tag.Text) first++;
  if (first === page.end(node) || page.tag(first) !== Tag.Text) return false;
  const seam = before.slice(-1) + page.textOf(first).slice(0, 1);
  if (first > node && /^[\p{L}\d]{2}$/u.test(seam) && before.length > 1 && areFields(page, sibling, node)) return true;
  if (first > node) return boxTags[page.tag(node)] === 1 && /^(?:[\p{Ll}\d:!?)%][\p{Lu}$€£]|[\p{Ll}:]\d)/u.test(seam);
  // `<b>Java</b>Script` is one word, but a phrase or a styled label is not half of one.
  return /^\p{Ll}\p{Lu}/u.test(seam) && (before.includes(' ') || (before.length > 3 && page.classOf(sibling) !== ''));
}

/** Two elements that are named as different fields of a record. */
function areFields(page: Page, first: number, second: number): boolean {
  const [one, other] = [page.classOf(first), page.classOf(second)];
  return one !== other && FIELD_CLASS.test(one) && FIELD_CLASS.test(other);
}

export function isTooltip(page: Page, node: number, classes: string): boolean {
  return page.attribute(node, 'role') === 'tooltip' || (classes.length > 10 && TOOLTIP.test(classes));
}
