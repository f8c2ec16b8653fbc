import { isMonthName, parseDate } from '../../metadata/dates.js';
import { languageTag } from '../../metadata/values.js';
import type { Page } from '../../scan/page.js';
import { shortText } from './characters.js';

const CLOCK = /^\d\d?(?:[:.h]\d\d){0,2} ?(?:[AaPp]\.?[Mm]\.?|Uhr)?(?: [A-Z]{2,4})?$/;
/** A year, or a day and a month in figures. */
const CALENDAR = /\d{4}|\d ?[./月월-] ?\d/;
const UNITS = ['second', 'day', 'week', 'month', 'year'] as const;

const namedTimes = new Map<string, string[]>();

/** The day to write in place of a relative time, such as "3 hours ago", which would differ at every fetch. */
export function dayOfRelativeTime(page: Page, node: number): string | undefined {
  const stamp = page.attribute(node, 'datetime');
  const text = stamp === undefined ? undefined : shortText(page, node);
  if (!stamp || !text || CALENDAR.test(text) || CLOCK.test(text)) return undefined;
  const day = parseDate(stamp)?.slice(0, 10);
  const words = text.split(/[\s,.]+/);
  // "Ago" is also August in Spanish.
  if (!day || words.some((word) => word.toLowerCase() !== 'ago' && isMonthName(word))) return undefined;
  // A writer who marks up "Christmas" or "noon" gives no seconds; a program that says "an hour ago" does.
  const isRelative = /\d/.test(text) || /:\d\d:\d\d|^\d{10}/.test(stamp) || isNamedTime(page, text.toLowerCase());
  return isRelative ? day : undefined;
}

/** "Yesterday", "last week" and the like, in the page's language. */
function isNamedTime(page: Page, text: string): boolean {
  const language = languageTag(page.attribute(Math.max(0, page.landmarks.html), 'lang'))?.split('-')[0] ?? 'en';
  let names = namedTimes.get(language);
  if (!names) {
    const format = new Intl.RelativeTimeFormat([language, 'en'], { numeric: 'auto' });
    const counted = format.format(-5, 'day').split(' ');
    const ago = counted.length === 3 ? [counted[0] === '5' ? counted[2] : counted[0]] : [];
    names = [...ago, ...UNITS.flatMap((unit) => [-2, -1, 0, 1].map((count) => format.format(count, unit)))];
    namedTimes.set(language, names);
  }
  return names.some((name) => ` ${text} `.includes(` ${name.toLowerCase()} `));
}
