import { once } from '../once.js';

/**
 * Month names and their abbreviations in English, German, French, Spanish, Portuguese, Italian, Dutch, the Nordic
 * languages, Polish, Czech, Romanian, Turkish, Indonesian, Russian, Ukrainian and Greek.
 */
const MONTH_NAMES = [
  'january jan januar jänner jän janvier janv enero ene janeiro gennaio gen januari tammikuuta stycznia styczeń sty ledna ianuarie ocak января январь янв січня ιανουαρίου',
  'february feb februar feber février févr fév fevrier febrero fevereiro fev febbraio februari helmikuuta lutego luty lut února februarie şubat февраля февраль фев лютого φεβρουαρίου',
  'march mar märz mär mrz maerz mars marzo março maart mrt marts maaliskuuta marca marzec března martie mart maret марта март мар березня μαρτίου',
  'april apr avril avr abril abr aprile huhtikuuta kwietnia kwiecień kwi dubna aprilie nisan апреля апрель апр квітня απριλίου',
  'may mai mayo maio maggio mag mei maj toukokuuta maja května mayıs мая май травня μαΐου',
  'june jun juni juin junio junho giugno giu kesäkuuta czerwca czerwiec cze června iunie haziran июня июнь июн червня ιουνίου',
  'july jul juli juillet juil julio julho luglio lug heinäkuuta lipca lipiec lip července iulie temmuz июля июль июл липня ιουλίου',
  'august aug août aout agosto ago augustus augusti elokuuta sierpnia sierpień sie srpna ağustos agustus августа август авг серпня αυγούστου',
  'september sep sept septembre septiembre setiembre setembro set settembre syyskuuta września wrzesień wrz září septembrie eylül сентября сентябрь сен вересня σεπτεμβρίου',
  'october oct oktober okt octobre octubre outubro out ottobre ott lokakuuta października październik paź října octombrie ekim октября октябрь окт жовтня οκτωβρίου',
  'november nov novembre noviembre novembro marraskuuta listopada listopad lis listopadu noiembrie kasım ноября ноябрь ноя листопада νοεμβρίου',
  'december dec dezember dez décembre déc decembre diciembre dic dezembro dicembre desember des joulukuuta grudnia grudzień gru prosince decembrie aralık декабря декабрь дек грудня δεκεμβρίου',
];

const monthsByName = once(
  () => new Map(MONTH_NAMES.flatMap((names, index) => names.split(' ').map((name) => [name, index + 1] as const))),
);

const YEAR = '((?:19|20)\\d\\d)(?!\\d)';
const WORD = '([A-Za-zÀ-ɏΆ-ώА-џ]{3,13})';
const YEAR_FIRST = /(?<!\d)((?:19|20)\d\d)(?:[-/.]|\s?[年년]\s?)(\d\d?)(?:[-/.]|\s?[月월]\s?)(\d\d?)(?!\d)/g;
const DAY_FIRST = new RegExp(
  `(?<![\\d:])(\\d\\d?)(?:st|nd|rd|th|er|º)?\\.?[\\s/-]{0,3}(?:de |of )?${WORD}[.,]{0,2}[\\s/-]{0,3}(?:del? )?${YEAR}`,
  'g',
);
const MONTH_FIRST = new RegExp(
  `${WORD}\\.?\\s?(\\d\\d?)(?:st|nd|rd|th)?(?:\\s?[,.]\\s?|\\s| \\d\\d:[\\d:]{2,5} (?:\\S{3,5} )?)${YEAR}`,
  'g',
);
const NUMERIC = /(?<![\d.])(\d\d?)([./-]) ?(\d\d?)\2 ?((?:19|20)\d\d|\d\d)(?!\d|\.\d)/g;
const TIMESTAMP =
  /^(\d{4}-\d\d-\d\d)[T ]((?:[01]\d|2[0-3]):[0-5]\d)(:[0-5]\d)?(?:\.\d+)? ?(?:(Z|UTC|GMT)|([+-](?:0\d|1[0-4])):?([0-5]\d))?$/;

export interface FoundDate {
  /** `YYYY-MM-DD`. */
  day: string;
  /** Where it starts in the text. */
  index: number;
}

/** The first date that a text spells out. `language` settles 03/04/2020; where it cannot, there is no date. */
export function findDate(text: string, language?: string): FoundDate | undefined {
  let first: FoundDate | undefined;
  const search = (pattern: RegExp, read: (match: RegExpExecArray) => string | undefined): void => {
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      if (first && match.index >= first.index) return;
      const day = read(match);
      if (day) first = { day, index: match.index };
    }
  };
  search(NUMERIC, (match) => numericDay(match, language));
  if (!/(?:19|20)\d\d/.test(text)) return first;
  search(YEAR_FIRST, ([, year, month, day]) => dayOf(+year, +month, +day));
  search(DAY_FIRST, ([, day, month, year]) => dayOf(+year, monthOf(month), +day));
  search(MONTH_FIRST, ([, month, day, year]) => dayOf(+year, monthOf(month), +day));
  return first;
}

/** A field that is meant to hold a date, as ISO 8601. A time and its offset are kept as the page gave them. */
export function parseDate(value: string | undefined, language?: string): string | undefined {
  if (!value || value.length > 100) return undefined;
  const text = value.trim();
  const stamp = TIMESTAMP.exec(text);
  if (stamp) {
    const [, day, minutes, seconds = ':00', utc, offsetHours, offsetMinutes] = stamp;
    const zone = utc ? 'Z' : offsetHours ? `${offsetHours}:${offsetMinutes}` : '';
    return dayOf(+day.slice(0, 4), +day.slice(5, 7), +day.slice(8)) && `${day}T${minutes}${seconds}${zone}`;
  }
  const compact = /^(?:D:)?((?:19|20)\d\d)(\d\d)(\d\d)(?:$|T|\d{4}(?:\d\d)?(?!\d))/.exec(text);
  if (compact) return dayOf(+compact[1], +compact[2], +compact[3]);
  if (/^1\d{9}(?:\d{3})?$/.test(text)) return new Date(+text.slice(0, 10) * 1000).toISOString().replace('.000', '');
  return findDate(text, language)?.day;
}

export function dateInPath(path: string): string | undefined {
  const match =
    /[/_-]((?:19|20)\d\d)[/_-](\d\d?)[/_-](\d\d?)(?:[/_.-]|$)/.exec(path) ??
    /\/(20[0-3]\d)(\d\d)(\d\d)[/_.-]/.exec(path);
  if (match) return dayOf(+match[1], +match[2], +match[3]);
  const named = /\/((?:19|20)\d\d)\/([a-z]{3})\/(\d\d?)\//.exec(path);
  return named ? dayOf(+named[1], monthOf(named[2]), +named[3]) : undefined;
}

export function isMonthName(word: string): boolean {
  return monthOf(word) > 0;
}

function monthOf(name: string): number {
  return monthsByName().get(name.toLowerCase()) ?? 0;
}

function numericDay([, first, separator, second, digits]: RegExpExecArray, language = ''): string | undefined {
  // 1.2.10 is more often a version than a date.
  if (digits.length === 2 && (first.length < 2 || second.length < 2 || separator === '-' || +digits > 39)) return;
  const year = digits.length === 2 ? 2000 + +digits : +digits;
  if (+second > 12) return dayOf(year, +first, +second);
  if (+first > 12 || +first === +second || separator === '.') return dayOf(year, +second, +first);
  if (/^en-US/i.test(language)) return dayOf(year, +first, +second);
  return language === '' || language === 'en' ? undefined : dayOf(year, +second, +first);
}

function dayOf(year: number, month: number, day: number): string | undefined {
  // Publishing systems print the zero of Unix time, in any zone, for a date that nobody filled in.
  if (year < 1900 || year > 2099 || (year === 1970 && month === 1 && day === 1)) return undefined;
  if (year === 1969 && month === 12 && day === 31) return undefined;
  if (month < 1 || month > 12 || day < 1 || new Date(Date.UTC(year, month - 1, day)).getUTCDate() !== day) return;
  return `${year}-${String(month).padStart(2, '0')}-${String(day).padStart(2, '0')}`;
}
