import { tally } from '../grouping.js';
import { type Body, BULLET, type PageItem, type Paragraph, SECTION_NUMBER } from './blocks.js';
import { LEADER } from './lines.js';
import type { Bookmark } from './page.js';

const LONGEST = 200;
const MOST_LINES = 4;
/** A line of its own above a chapter's title. */
const CHAPTER_LABEL = /^(?:(?:chapter|appendix|part|kapitel|chapitre|cap[ií]tulo|付録)(?: ?\w{1,9})?|第\s*\d+\s*章)$/i;
const NUMBER_KEY = /^(?:(?:chapter|appendix|part|kapitel|chapitre|cap[ií]tulo|付録)\w{1,9}|第?[a-z]?\d*章?)$/;
const CAPTION = /^(?:table|figure|fig\.|listing|example|tabelle|abbildung|表|図)\s*[\dA-Z][\d.]*\b/i;

const textOf = ({ lines }: Paragraph): string => lines.map(({ text }) => text).join(' ');
const keyOf = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
const styleOf = ({ lines: [line] }: Paragraph): string => `${line.size} ${line.bold}`;
const depthOf = (paragraph: Paragraph): number =>
  SECTION_NUMBER.exec(textOf(paragraph))?.[0].match(/\w+/g)?.length ?? 0;

/** Finds the headings and their levels: by the tags, else by the outline, then by size, weight and numbering. */
export function markHeadings(all: PageItem[], bookmarks: Bookmark[], body: Body): PageItem[] {
  if (all.filter(({ kind }) => kind === 'heading').length > 1) return all;
  const blocks = joinChapterLabels(all, body);
  const candidates = blocks.filter(
    (block): block is Paragraph =>
      block.kind !== 'table' &&
      block.lines.length <= MOST_LINES &&
      textOf(block).length <= LONGEST &&
      /[\p{L}\p{N}]/u.test(textOf(block)) &&
      !textOf(block).match(LEADER),
  );
  const outlined = matchBookmarks(candidates, bookmarks);
  const levelOfStyle = new Map([...outlined].reverse().map(([paragraph, level]) => [styleOf(paragraph), level]));
  const hasOutline = outlined.size >= 3;
  const entries = contentsEntries(blocks);
  const likely = candidates.filter((paragraph) => !entries.has(paragraph) && standsOut(paragraph, body, hasOutline));
  const inferred = new Set(likely.filter(isNoByline(likely, body)));
  const headings = candidates.filter(
    (paragraph) => outlined.has(paragraph) || paragraph.kind === 'heading' || inferred.has(paragraph),
  );
  const rank = ({ lines: [line] }: Paragraph): number => Math.round(line.size) + (line.bold ? 0.5 : 0);
  const ranks = [...tally(headings.map(rank)).keys()].sort((a, b) => b - a);
  // Numbered sections of several depths may all be set alike.
  const shallowest = new Map<number, number>();
  for (const heading of headings) {
    if (depthOf(heading) > 0)
      shallowest.set(rank(heading), Math.min(depthOf(heading), shallowest.get(rank(heading)) ?? 9));
  }
  let outlineLevel = 0;
  // The levels above a heading, so that none is skipped.
  const above: number[] = [];
  for (const heading of headings) {
    outlineLevel = outlined.get(heading) ?? outlineLevel;
    const deeper = Math.max(0, depthOf(heading) - (shallowest.get(rank(heading)) ?? 0));
    const level = hasOutline
      ? (outlined.get(heading) ?? (depthOf(heading) || levelOfStyle.get(styleOf(heading))) ?? outlineLevel + 1)
      : ranks.indexOf(rank(heading)) + 1 + deeper;
    heading.kind = 'heading';
    while (level <= (above.at(-1) ?? 0)) above.pop();
    heading.level ??= Math.min(6, above.push(level));
  }
  return blocks;
}

/** The authors and the date under a title are a little large, in a style that no later page has. */
function isNoByline(likely: Paragraph[], body: Body): (paragraph: Paragraph) => boolean {
  const later = new Set(likely.filter(({ page }) => page > 1).map(styleOf));
  return (paragraph) => {
    const [{ bold, size }] = paragraph.lines;
    return (
      bold || size > body.size * 1.4 || later.size === 0 || later.has(styleOf(paragraph)) || depthOf(paragraph) > 0
    );
  };
}

function standsOut(paragraph: Paragraph, body: Body, hasOutline: boolean): boolean {
  const { lines } = paragraph;
  const text = textOf(paragraph);
  if (paragraph.kind === 'code' || BULLET.test(text) || CAPTION.test(text) || !/\p{L}.*[\p{L}\d]|\d.*\p{L}/u.test(text))
    return false;
  const bold = lines.every((line) => line.bold);
  const scale = lines[0].size / body.size;
  if (scale >= 1.14) return bold || (!hasOutline && !/[.,;]$/.test(text));
  if (bold && scale > 1.04) return true;
  if (/[.,;。]$/.test(text) || lines.length > 2) return false;
  const depth = depthOf(paragraph);
  const isSetOff =
    bold || lines[0].runs.every((run) => run.font.italic) || (text === text.toUpperCase() && /\p{Lu}{4}/u.test(text));
  if (depth > 1 || /^[IVX]+\. /.test(text)) return isSetOff;
  if (hasOutline || scale < 0.8) return false;
  return depth === 1 ? isSetOff : bold && !text.endsWith(':');
}

/** The chapters in a table of contents look like headings, but end in a page number that stands far off. */
function contentsEntries(blocks: PageItem[]): Set<PageItem> {
  return new Set(
    blocks.filter((block) => {
      const [number, before] = block.kind === 'table' ? [] : (block.lines.at(-1)?.runs.toReversed() ?? []);
      return before && /^\d+$/.test(number.text) && number.left - before.right > number.size * 2;
    }),
  );
}

/** Each bookmark's paragraph is on its page, and has its words, after a number that either may lack. */
function matchBookmarks(candidates: Paragraph[], bookmarks: Bookmark[]): Map<Paragraph, number> {
  const byPage = new Map<number, [Paragraph, string][]>();
  for (const paragraph of candidates) {
    const entry: [Paragraph, string] = [paragraph, keyOf(textOf(paragraph))];
    byPage.get(paragraph.page)?.push(entry) ?? byPage.set(paragraph.page, [entry]);
  }
  const levels = new Map<Paragraph, number>();
  for (const { title, level, page } of bookmarks) {
    const wanted = keyOf(title);
    const isNumbered = (long: string, short: string): boolean =>
      short !== '' && long.endsWith(short) && NUMBER_KEY.test(long.slice(0, -short.length));
    const [best] = (byPage.get(page) ?? [])
      .filter(([paragraph, key]) => !levels.has(paragraph) && (isNumbered(key, wanted) || isNumbered(wanted, key)))
      .map(([paragraph]) => paragraph)
      .sort((a, b) => b.lines[0].size - a.lines[0].size || Number(b.lines[0].bold) - Number(a.lines[0].bold));
    if (best) levels.set(best, level);
  }
  return levels;
}

function joinChapterLabels(blocks: PageItem[], body: Body): PageItem[] {
  return blocks.filter((block, at) => {
    const next = blocks[at + 1];
    const isLabel =
      block.kind === 'text' && block.lines[0].size > body.size * 1.04 && CHAPTER_LABEL.test(textOf(block));
    if (!isLabel || next?.kind !== 'text' || next.page !== block.page || next.lines[0].size < block.lines[0].size)
      return true;
    next.lines.unshift(...block.lines);
    return false;
  });
}
