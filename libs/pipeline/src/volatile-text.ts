/** Words on a page that change by themselves: how long ago it was written, and how often it has been seen. */
import { visibleText } from './visible-text.js';

const MARK = '\u0001';
/** Bylines, list items and table rows are short. In a paragraph, "20 years ago" and "500 views" are what it says. */
const LONGEST_BYLINE = 160;
const NUMBER = String.raw`(?<!\p{Sc}|\d[.,])(?:\d{1,3}(?: \d{3}){1,3}|\d[\d.,'\u00a0\u202f]{0,12})`;
const COUNT = String.raw`${NUMBER}(?: ?(?:[kmb万]|mio\.?|mil|tsd\.?|тыс\.?))?\+?`;

const ENGLISH_AGE = String.raw`(?:(?:about|over|almost|less than) )?(?:\d{1,3} ?|(?:an?|one|a few) )(?:s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|wks?|weeks?|mos?|months?|y|yrs?|years?)\.?`;
/** A word such as "today" is a date only where it stands apart from any sentence. */
const apart = (words: string): string =>
  String.raw`(?<!\p{L}(?<!ed|active)[ ,]+)(?:${words})(?![,'’.!?](?! \d)| (?!at |by )\p{L})`;
const ENGLISH_TIMES = [
  `(?:${ENGLISH_AGE}(?:,| and)? ){1,2}ago`,
  apart('just now|(?:a )?moments? ago|yesterday|today|last (?:week|month|year)'),
];
const VIEWS =
  String.raw`(?:page\s?)?views? reads likes? aufrufe ansichten vues vistas visitas visualizaciones visualizzazioni
  visualizações weergaven wyświetleń visningar görüntüleme просмотр(?:а|ов|ы)? 次?(?:浏览|瀏覽|阅读|閱讀|观看)(?:量|数|次数)?
  回視聴 閲覧数? 조회수?`
    .split(/\s+/)
    .join('|');
const VIEW_COUNTS = [
  // Not "up to 10,000 views" or "10,000 views a month", which are a plan's terms.
  String.raw`(?<!up to \**)${COUNT}\**\s?(?:${VIEWS})(?!\**(?: (?:a|an|per|each|every|included|for|of|monthly|daily)\b| ?/ ?\p{L}))`,
  String.raw`(?:${VIEWS})\**\s?[:：(]\**\s?\**${COUNT}`,
  String.raw`(?:viewed|read|seen|accessed) \**${COUNT}\** times?`,
];
/** Finds the few lines worth a closer look. */
const HINTS = `ago\\b|just now|yesterday|today|last [wmy]|${VIEWS}| time`;
const UNITS = ['second', 'minute', 'hour', 'day', 'week', 'month', 'year'] as const;
/** Between them, they bring out every plural form, and words such as "the day before yesterday". */
const SAMPLES = [-1, -2, -3, -5, -11, -21];

interface Patterns {
  hint: RegExp;
  volatile: RegExp;
}

const byLanguage = new Map<string, Patterns>();

const escaped = (text: string): string => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');

/** How a language says "3 hours ago", from the locale data that Node ships. */
function relativeTimesIn(language: string): string[] {
  if (language === 'en' || Intl.RelativeTimeFormat.supportedLocalesOf(language).length === 0) return [];
  const phrases = new Set<string>();
  for (const style of ['long', 'short'] as const) {
    const format = new Intl.RelativeTimeFormat(language, { style, numeric: style === 'long' ? 'always' : 'auto' });
    for (const unit of UNITS) {
      for (const sample of SAMPLES) {
        const parts = format.formatToParts(sample, unit);
        phrases.add(parts.map(({ type, value }) => (type === 'literal' ? value : MARK)).join(''));
      }
    }
  }
  return [...phrases].sort((a, b) => b.length - a.length);
}

function patternsFor(tag = 'en'): Patterns {
  const language = /^[a-z]{2,3}(?![a-z])/.exec(tag.toLowerCase())?.[0] ?? 'en';
  let patterns = byLanguage.get(language);
  if (!patterns) {
    const phrases = relativeTimesIn(language).map((phrase) => phrase.split(MARK).map((part) => escaped(part.trim())));
    const times = phrases.map((parts) =>
      parts.length === 1 ? apart(parts[0]) : parts.join(String.raw`\s?\p{Nd}{1,3}\s?`).replace(/^\\s\?|\\s\?$/g, ''),
    );
    const hints = new Set(phrases.map((parts) => parts.reduce((a, b) => (b.length > a.length ? b : a))));
    const letter = String.raw`[\p{sc=Latin}\p{sc=Cyrillic}\d]`;
    patterns = {
      hint: new RegExp([HINTS, ...hints].join('|'), 'gi'),
      volatile: new RegExp(
        `(?<!${letter})(?:${[...ENGLISH_TIMES, ...times, ...VIEW_COUNTS].join('|')})(?!${letter})`,
        'giu',
      ),
    };
    byLanguage.set(language, patterns);
  }
  return patterns;
}

const FENCE = /^[ >]*(?:```|~~~)/gm;
const CODE_SPAN = /(`[^`]*`)/;

/** Puts one mark in place of each relative time and view count, for hashing. Code is left as it is. */
export function maskVolatileText(markdown: string, language?: string): string {
  const { hint, volatile } = patternsFor(language);
  let fences: number[] | undefined;
  let fencesBefore = 0;
  let masked = '';
  let copied = 0;
  hint.lastIndex = 0;
  for (let found = hint.exec(markdown); found; found = hint.exec(markdown)) {
    const start = markdown.lastIndexOf('\n', found.index) + 1;
    const end = markdown.indexOf('\n', found.index) + 1 || markdown.length;
    hint.lastIndex = end;
    const line = markdown.slice(start, end);
    const isByline = line.length <= LONGEST_BYLINE || visibleText(line).length <= LONGEST_BYLINE;
    if (!isByline && !line.startsWith('|')) continue;
    const parts = line.split(CODE_SPAN).map((part, index) => (index % 2 ? part : part.replace(volatile, MARK)));
    if (parts.join('') === line) continue;
    fences ??= Array.from(markdown.matchAll(FENCE), ({ index }) => index);
    while (fences[fencesBefore] < start) fencesBefore++;
    if (fencesBefore % 2) continue;
    masked += markdown.slice(copied, start) + parts.join('');
    copied = end;
  }
  return masked + markdown.slice(copied);
}
