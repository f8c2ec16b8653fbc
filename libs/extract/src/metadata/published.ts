import type { Page } from '../scan/page.js';
import { Tag } from '../scan/tags.js';
import { asideTest } from './asides.js';
import { dateInPath, findDate, parseDate } from './dates.js';
import { ELEMENT_BREAK, type Line, shownText } from './lines.js';
import { microdataValues } from './microdata.js';
import type { Sources } from './sources.js';

const PUBLISHED_NAMES = `article:published_time og:article:published_time og:published_time article:published
  citation_publication_date citation_date citation_online_date parsely-pub-date sailthru.date datepublished published
  publishdate publish-date publish_date published_time published-date publication_date pubdate og:pubdate
  dc.date.issued dcterms.issued dc.date.created dcterms.created cxenseparse:recs:publishtime`.split(/\s+/);
const VAGUE_NAMES = ['date', 'dc.date', 'dcterms.date', 'created'];
const MODIFIED_NAMES = ['article:modified_time', 'og:updated_time', 'dcterms.modified', 'dc.date.modified'];

const PUBLISHED_CUE =
  /publi|posted|written|created|veröffentl|erstellt|geschrieben|verfasst|erschienen|gepostet|(?:mitteilung|meldung|beitrag) vom|^datum|^date\b|mise? en ligne|geplaatst|pubblicat|écrit|posté|julkaistu|dodano|опублик|发布|發布|公開|投稿|입력/i;
const UPDATED_CUE =
  /updat|modifi|edited|revis|reviewed|aktuali|geändert|änderung|bearbeitet|\bstand\b|mise? à jour|a[ct]+ualiza|aggiorna|bijgewerkt|обновл|更新|수정/i;
const OTHER_CUE =
  /join|regist|received|accepted|\b(?:since|seit|today|heute|hoy|now|until|bis|born|due)\b|current|aktuelle|generated|printed|retrieved|accessed|abgerufen|deadline|expires|valid|deliver|starts|beginn/i;
const DATE_CLASS = /date|datum|time|meta|publi|posted|byline|author/i;
/** What follows a date that opens a news item: "27.1.2022 – The council…". */
const DATELINE = /^[^\d]{0,30}\d.{4,16}\d\d\)?\.?\s*(?:[-–—|:)]\s)/;
const HOUR_MS = 3_600_000;

interface ShownDates {
  /** A date that the page calls its publication, or marks up as a date. */
  published?: string;
  /** A date that only stands where one would. */
  bare?: string;
  updated?: string;
}

/** The date of publication, or failing that of the last change. */
export function findPublished(sources: Sources): string | undefined {
  const { head, linked, url, language } = sources;
  const parse = (value: string | undefined): string | undefined => parseDate(value, language);
  const declared =
    parse(linked.published) ??
    parse(head.first(PUBLISHED_NAMES)) ??
    microdataValues(sources, /datePublished|dateCreated/i)
      .map(parse)
      .find(Boolean);
  if (declared) return declared;
  const shown = shownDates(sources);
  return (
    shown.published ??
    dateInPath(url.pathname) ??
    unlessToday(shown.bare) ??
    unlessToday(dateBeforeTitle(head.title)) ??
    unlessToday(parse(head.first(VAGUE_NAMES))) ??
    unlessToday(timeInContent(sources)) ??
    unlessToday(shown.updated) ??
    unlessToday(parse(linked.modified)) ??
    unlessToday(parse(head.first(MODIFIED_NAMES)))
  );
}

function dateBeforeTitle(title = ''): string | undefined {
  const found = /^\d/.test(title) ? findDate(title) : undefined;
  return found?.index === 0 ? found.day : undefined;
}

/** The date of the last change, where the page declares one. */
export function findModified(sources: Sources): string | undefined {
  const { head, linked, language } = sources;
  const parse = (value: string | undefined): string | undefined => parseDate(value, language);
  return (
    parse(linked.modified) ??
    parse(head.first(MODIFIED_NAMES)) ??
    microdataValues(sources, /dateModified/i)
      .map(parse)
      .find(Boolean)
  );
}

/** Sites fill these places with the time of the request, which would make every refresh look like a change. */
function unlessToday(date: string | undefined): string | undefined {
  // Noon of a day is within 26 hours of every moment at which it is that day somewhere.
  return date && Math.abs(Date.parse(`${date.slice(0, 10)}T12:00Z`) - Date.now()) < 26 * HOUR_MS ? undefined : date;
}

function shownDates({ page, lines, language, heading }: Sources): ShownDates {
  const shown: ShownDates = {};
  let previous: Line | undefined;
  for (const line of lines) {
    const above = previous;
    previous = line;
    const stamp = stampIn(page, line, language);
    if (!stamp && !/\d\d/.test(line.text)) continue;
    const text = line.text.replaceAll(ELEMENT_BREAK, ' ');
    const found = findDate(text, language);
    const date = stamp ?? found?.day;
    if (!date || (line.isParagraph && !(found && found.index < 30 && DATELINE.test(text)))) continue;
    const before =
      (found ? text.slice(Math.max(0, found.index - 40), found.index) : text) ||
      line.labelIn(above).replace(/.*\d.*/, '');
    if (OTHER_CUE.test(before)) continue;
    if (UPDATED_CUE.test(before) && !/posted|published/i.test(before.slice(-15))) shown.updated ??= date;
    else if (PUBLISHED_CUE.test(before) && !line.isParagraph) return { ...shown, published: date };
    else if (stamp && line.place === 'below-title') return { ...shown, published: date };
    else if (stamp || isDateline(page, line, text)) shown.bare ??= date;
    if (shown.bare) return shown;
  }
  // Some sites put the date inside the heading, apart from its words.
  const parts = heading < 0 ? [] : (shownText(page, heading, ELEMENT_BREAK) ?? '').split(ELEMENT_BREAK);
  if (parts.length > 1)
    shown.bare = parts.map((part) => part.length < 25 && findDate(part, language)?.day).find(Boolean) || undefined;
  return shown;
}

/** Whether a line is there to give a date, and is not a sentence that mentions one. */
function isDateline(page: Page, line: Line, text: string): boolean {
  const parent = page.parent(line.first);
  const classes = `${page.classOf(parent)} ${page.classOf(Math.max(0, page.parent(parent)))} ${page.classOf(page.parent(line.last))}`;
  if (DATE_CLASS.test(classes)) return true;
  const isApart =
    text.length < 40 || line.text.split(/[¦|•·]/).some((part) => part.length < 40 && findDate(part, 'de'));
  if (line.place === 'end') return isApart && text.length < 120;
  return line.distance < 8 && (isApart || text.length < 60 || DATELINE.test(text));
}

/** The machine-readable date of a `time` element, or of hAtom's `abbr`, in a line. */
function stampIn(page: Page, line: Line, language: string | undefined): string | undefined {
  let fallback: string | undefined;
  for (let node = Math.max(1, line.first - 3); node <= line.last; node++) {
    const tag = page.tag(node);
    if ((tag !== Tag.Time && tag !== Tag.Abbr) || page.end(node) <= line.first) continue;
    const date = parseDate(page.attribute(node, tag === Tag.Time ? 'datetime' : 'title'), language);
    if (date && !/^(?!.*publi).*(?:updated|modified)/.test(page.classOf(node))) return date;
    fallback ??= date;
  }
  return fallback;
}

/** The page's only `time` that is not a teaser's or a comment's, wherever the layout has put it. */
function timeInContent({ page, heading, language }: Sources): string | undefined {
  const { times } = page.landmarks;
  if (heading < 0 || times.length === 0 || times.length > 20) return undefined;
  const isAside = asideTest(page, heading);
  const own = times.filter((node) => !isAside(node) && page.textOf(page.parent(node)).trim().length < 80);
  const dates = own.flatMap((node) => parseDate(page.attribute(node, 'datetime') ?? page.textOf(node), language) ?? []);
  return dates.every((date) => date.slice(0, 10) === dates[0].slice(0, 10)) ? dates[0] : undefined;
}
