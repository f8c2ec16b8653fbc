import { Flag, type Page } from '../scan/page.js';
import { Tag } from '../scan/tags.js';
import { asideTest } from './asides.js';
import { findDate } from './dates.js';
import { type Line, shownText } from './lines.js';
import { BYLINE_LABEL, isPersonName, namesIn } from './names.js';
import type { Sources } from './sources.js';

const AUTHOR_CLASS =
  /author(?!i[sz])|byline|autor|auteur|writer|user-?name|\b(?:url fn|fn (?:url|n)|vcard)\b|posted-?by|creator/i;
const NOT_THE_NAME =
  /(?:bio|desc\w*|job|role|position|date|time|label(?!-(?:hidden|above|inline))|avatar|social|share|count)(?:$|[\s_-])/i;
const AUTHOR_PATH = /\/(?:authors?|autor(?:en|in|es)?|auteurs?|by|contributors?|profile|staff|writers?|u|users)\/[^/]/i;
const AUTHOR_BOX = /(?:^|\s)(?:about-)?author(?:[-_]|\s|$)/i;
const AND = /^,?\s*(?:and|und|et|y|&)?$/;
/** Credits for something other than the writing. */
const OTHER_CREDIT =
  /\b(?:photo|foto|image|bild|illustrat|reviewed|edited|checked|translat|übersetz|powered|design|sponsor)/i;
/** A quick look that spares most lines the full search. */
const MAY_HAVE_LABEL = /[:：/]|\b(?:by|von|par|por|door|di|av|af|przez|aut[eho]\w+|text)\b/i;
const SENTENCE_END = /(?: [a-z]+,?){4}.*[.:]$|\(\)/;
const AFTER_A_DATE = /^.{0,50}\d.{0,12}?\s(?:by|von|par|por|door)(?:\s|$)/i;

/** The writers that the page shows near its title or at the end of its content. */
export function findByline({ page, lines }: Sources): string[] {
  let previous: Line | undefined;
  for (const line of lines) {
    if (line.isParagraph) continue;
    const label = line.labelIn(previous);
    previous = line;
    let names = markedNames(page, line);
    if (names.length === 0 && !isInRunningText(page, line)) {
      names = labelledNames(line, label !== '' && label.replace(BYLINE_LABEL, '') === '');
      // With no markup to vouch for it, a name is known by its capital, or by being a link.
      if (!page.has(line.last, Flag.Link) && !/\d/.test(line.text))
        names = names.filter((name) => !/^[a-z]/.test(name));
      if (names.length === 0) names = nameBesideDate(line);
    }
    if (names.length > 0 && (OTHER_CREDIT.test(label) || line.text.search(OTHER_CREDIT) === 0)) continue;
    if (names.length > 0) return names;
  }
  return [];
}

/** Numbered steps, definitions and code say "by" and "text" for reasons of their own. */
function isInRunningText(page: Page, line: Line): boolean {
  if (line.nodes.some((node) => page.has(node, Flag.Code))) return true;
  for (let node = line.first, depth = 0; node > 0 && depth < 4; node = page.parent(node), depth++)
    if (page.tag(node) === Tag.Ol) return true;
  return false;
}

/** A line at the title that has only a date and a name, as in "11.12.2019 - Ada Byrne". */
function nameBesideDate({ text, place, distance }: Line): string[] {
  if (place === 'end' || distance > 1 || text.length > 80 || !findDate(text)) return [];
  const words = text.split(/ [|•·–—-] /).filter((part) => !/\d/.test(part));
  return words.length === 1 && isPersonName(words[0]) && !/[¦,]/.test(words[0]) ? namesIn(words[0]) : [];
}

/** The writer that the page marks as its author anywhere outside its comments and teasers, if it marks just one. */
export function soleMarkedAuthor({ page, heading }: Sources): string[] {
  if (heading < 0) return [];
  const isAside = asideTest(page, heading);
  const marked = [
    ...page.landmarks.anchors.filter((node) => page.attribute(node, 'rel')?.includes('author')),
    ...page.landmarks.itemprops.filter((node) => page.attribute(node, 'itemprop') === 'author'),
    ...page.landmarks.headings.filter((node) =>
      [node, page.parent(node)].some((box) => AUTHOR_BOX.test(page.classOf(box))),
    ),
  ];
  const names = new Set(marked.slice(0, 20).flatMap((node) => (isAside(node) ? [] : namesIn(shownText(page, node)))));
  return names.size === 1 ? [...names].filter(isPersonName) : [];
}

/** The first names in a line that its markup calls authors. */
function markedNames(page: Page, line: Line): string[] {
  const names: string[] = [];
  let isListOpen = true;
  for (const node of line.text.length < 160 ? line.nodes : []) {
    const mark = markOf(page, node);
    if (!mark && names.length === 0) continue;
    const text = page.textOf(node).trim();
    if (AND.test(text)) {
      isListOpen = true;
      continue;
    }
    const found = mark ? namesIn(text) : [];
    // A box called "author" holds more than the name, which is then known by its form.
    const isSure = mark === 'name' && names.length === 0 && found.every((name) => name.split(' ').length < 5);
    if (
      found.length > 0 &&
      (isSure || (isListOpen && found.every(isPersonName) && (names.length === 0 || mark === 'name')))
    )
      names.push(...found);
    else if (names.length > 0) break;
    isListOpen = names.length === 0 || (page.has(node, Flag.Link) && isPersonName(text));
  }
  return names;
}

function markOf(page: Page, text: number): 'name' | 'box' | undefined {
  let node = page.parent(text);
  for (let depth = 0; depth < 4 && node > 0 && page.end(node) - node < 40; depth++, node = page.parent(node)) {
    const classes = page.classOf(node);
    if (page.tag(node) === Tag.Time) return undefined;
    if (page.tag(node) === Tag.A) {
      const href = page.attribute(node, 'href') ?? '';
      if (page.attribute(node, 'rel')?.includes('author') || AUTHOR_PATH.test(href)) return 'name';
      if (/\/(?:category|tag|kategorie)\//.test(href)) return undefined;
    }
    if (classes === '') continue;
    if (NOT_THE_NAME.test(classes)) return undefined;
    if (AUTHOR_CLASS.test(classes) && !/\b(?:hentry|post-\d)/.test(classes)) {
      const holdsOnlyIt = page.textOf(node).trim().replace(BYLINE_LABEL, '').length <= page.textOf(text).length + 2;
      return holdsOnlyIt || (page.has(text, Flag.Link) && depth < 2) ? 'name' : 'box';
    }
  }
  return undefined;
}

/** The names after "By", "Von", "Autor:" and the like, in this line or as the whole line before it. */
function labelledNames(line: Line, followsLabel: boolean): string[] {
  if (!followsLabel && !MAY_HAVE_LABEL.test(line.text)) return [];
  const parts = line.text.split(/ ?[¦|•·] ?| [-–—/] /);
  if (followsLabel) return namesAt(parts, 0);
  for (let index = 0; index < parts.length; index++) {
    const part = parts[index].replace(/^[\s,(—–-]+/, '');
    const label = BYLINE_LABEL.exec(part)?.[0] ?? AFTER_A_DATE.exec(part)?.[0];
    if (label === undefined || OTHER_CREDIT.test(parts[index - 1] ?? '')) continue;
    const rest = part.slice(label.length);
    // A bare "by" in the middle of a sentence introduces no one.
    if (/^[a-z]+ ?$/.test(label) && index > 0 && !/\d|^\W*$|ed$|ben$/.test(parts[index - 1])) continue;
    // Nor does any label in a line that goes on as a sentence, unless a full name follows.
    if (SENTENCE_END.test(line.text) && !namesIn(rest || parts[index + 1]).some(isPersonName)) continue;
    if (rest === '') return namesAt(parts, index + 1);
    const names = namesIn(rest);
    const isPlain = names.every(
      (name) => isPersonName(name) || (!name.includes(' ') && rest.length < name.length + 30),
    );
    if (names.length > 0 && (isPlain || /:|ed by/.test(label))) return names;
  }
  return [];
}

function namesAt(parts: string[], first: number): string[] {
  let list = parts[first];
  for (let next = first + 1; next + 1 < parts.length && parts[next] && AND.test(parts[next]); next += 2) {
    list += `, ${parts[next + 1]}`;
  }
  return namesIn(list);
}
