import { findDate, isMonthName } from './dates.js';
import { cleanValue, keyOf } from './values.js';

const MOST_NAMES = 100;

const VERBS = `written authored posted published submitted started created words text story reporting article recipe
  guide review geschrieben verfasst veröffentlicht erstellt gepostet eingestellt (?:gast|blog)?beitrag artikel kolumne interview
  bericht écrit publié rédigé posté escrito publicado scritto pubblicato geschreven skrevet skrivet napisane`;
const BY = 'by von par por door di av af przez';
const ROLES = `authors? contributors? autor(?:in|en|innen|a|es|e)? autor[*:_/(-]{1,2}in(?:nen)?\\)? auteure?s? autrice
  (?:author|auteur)\\(s\\) verfasser(?:in)? text(?:\\x20und\\x20[a-z]+)? texte texto tekst teksti redakteur(?:in)? writer yazar
  автор 作者 著者 文 撰文 记者`;

function anyOf(words: string): string {
  return `(?:${words.trim().split(/\s+/).join('|')})`;
}

/** The words that introduce a byline, at the start of a text. */
export const BYLINE_LABEL = new RegExp(
  `^(?:(?:(?:eine? |blog[ -])?${anyOf(VERBS)} )?${anyOf(BY)}(?:\\s*:\\s*|\\s+|$)|${anyOf(ROLES)}\\s*(?:[:：/]\\s*|$))`,
  'i',
);

const NOBODY = new RegExp(
  `^${anyOf(`\\w*admin\\w* webmaster super.?user user root guest gast anonym\\w* unknown unbekannt none no.author default
    test staff editor publisher name username benutzername vom via am on at in and und home about more mehr profile?
    follow share teilen contact kontakt e-?mail twitter facebook linkedin instagram bluesky website wordpress blog news
    category account source (?:sign|log).?(?:in|up) (?:mon|tue|wed|thu|fri|sat|sun)(?:\\w*day)? (?:mon|diens|donners|frei|sams|sonn)tag
    mittwoch \\w+(?:\\.\\w+){2,}\\.author`)}$`,
);
const NOT_A_NAME =
  /https?:|www\.|\.\w+\/\w+$(?<!\/[A-Z]\w+)|\w@\w|^[@~]|[?!{}=<>©*:]|\d{3,}\D+\d|^[\d\s.,/#-]+$|^CC[ -]|(?:^| )(?:[Pp]osts|[Aa]rticles|Beiträge|Artikel|[Cc]omments?|Kommentare?|min|[Mm]inute[ns]?|[Rr]ead|Authorized|[Vv]iew|[Aa]bout|[Üü]ber|[Yy]our|you|[Oo]ur|[Tt]his|is|are|ist|ago|today|[Ss]hare|[Uu]pdated|[Pp]ublished|[Pp]osted|by|Alles?|Mehr|Copyright)(?: |$)/;
const TRAILER =
  /\s+[-–—/»]\s.*|\s*[|•·([<].*|,?\s+(?:on|am|in|im|at|under|unter|um|le|op|vom|mit|[Ff]or [Tt]he|[Uu]pdated|[Pp]ublished|[Pp]osted|[Ee]dited|[Ll]ast [Uu]pdated|[Vv]eröffentlicht|[Aa]ktualisiert|Illustration\w*|Fotos?|Photos?)(?:[\s:,].*|$)|\s(?:el|il|em)$/;
const LIST_SEPARATOR = /\s*;\s*|,?\s+(?:[Aa]nd|AND|und|et|y|e|en|och|og|i|&)\s+|\s*,\s*/;
const PARTICLE = /^(?:von|van|vom|de[lnrs]?|della|d[aiou]s?|l[ae]|zu[mr]?|te[nr]?|al|el|bin|ibn|d['’].+|al-.+)$/;
const DEGREE = /^(?:[A-Z][A-Za-z]{0,2}\.? ?[A-Z]{1,4}\.?(?:-[A-Z]+)?|Jr\.?|Sr\.?|I{2,3}|[MB]Sc|Esq\.?)®?$/;
const JOB =
  /\b(?:editor|writer|reporter|correspondent|contributor|columnist|director|manager|founder|ceo|cto|president|analyst|specialist|engineer|expert|officer|attorney|professor|redakteur\w*|korrespondent\w*|journalist\w*|leiter\w*)\b/i;
const ORGANISATION = /\b(?:institut\w*|universit\w*|network|news|press|times|media|group|inc|llc|ltd|gmbh)\b/i;

/** The names in a byline or an author field, without its label, date and job titles. */
export function namesIn(value: string | undefined): string[] {
  let text = cleanValue(value)?.replace(BYLINE_LABEL, '');
  if (!text || text.length > 300) return [];
  if (/\d/.test(text)) text = text.slice(0, findDate(text, 'de')?.index);
  text = text.replace(TRAILER, '').replace(/^[\s,:;–—-]+|[\s,:;–—/-]+$/g, '');
  const parts = text.split(LIST_SEPARATOR).filter(Boolean);
  // "Ada Byrne, Dublin" is a name and a place; "Byrne, Ada" and "Salt and Pepper" are one name each.
  if (parts.length > 1 && isPersonName(parts[0]) && (text[parts[0].length] === ',' || isPersonName(parts[1]))) {
    const isWriter = (part: string): boolean =>
      isPersonName(part) && !DEGREE.test(part) && !JOB.test(part) && !ORGANISATION.test(part);
    const job = parts.findIndex((part, index) => index > 0 && JOB.test(part));
    // After a job title and a comma comes the employer.
    const listed = job > 0 && !text.includes(';') ? parts.slice(0, job) : parts;
    return listed.filter((part, index) => (index === 0 || isWriter(part)) && isName(part));
  }
  return text.split(/\s*;\s*/).filter(isName);
}

/** "Byrne, Ada", as bibliographies write it, becomes "Ada Byrne". */
export function givenNameFirst(name: string): string {
  return name.replace(/^((?:[a-z]{2,3} )*[^\s,;]+), ([^\s,;]+(?: [A-Z]\.?)*)$/, '$2 $1');
}

function isName(text: string): boolean {
  if (text.length < 2 || text.length > 70 || text.split(' ').length > 7) return false;
  return (
    !NOBODY.test(text.toLowerCase()) &&
    !NOT_A_NAME.test(text) &&
    !(text.length === 3 && isMonthName(text) && text !== 'Jan')
  );
}

/** Two to five words, capitalised but for particles such as "van". */
export function isPersonName(text: string): boolean {
  const words = text.split(' ');
  if (words.length < 2 || words.length > 5 || /[\d:]/.test(text)) return false;
  return words.every(
    (word, index) => word[0] !== word[0]?.toLowerCase() || (index < words.length - 1 && PARTICLE.test(word)),
  );
}

export function joinNames(names: string[]): string | undefined {
  if (names.length < 2) return names[0];
  return [...new Map(names.slice(0, MOST_NAMES).map((name) => [keyOf(name), name])).values()].join('; ');
}
