import { keyOf } from './values.js';

/** What stands between a title and the name of its site or section. It captures, so `split` keeps it. */
export const SEPARATOR = /(\s(?:[-–—·•»«›‹>~/*]|::?|--|\/\/)\s|\s\|+\s?|\|\s|\s?[｜│]\s?|(?<=[^ -~])\||\|(?=[A-Z]))/;

/** Returns a test for the site's own name, as declared or as its host spells it. */
export function siteTest(url: URL, names: (string | undefined)[]): (text: string) => boolean {
  const labels = url.hostname.replace(/^www\d?\./, '').split('.');
  const host = keyOf(labels.join(''));
  const keys = new Set([host, `www${host}`]);
  for (const spelling of [labels.slice(0, -1), labels.slice(-2), labels.slice(-2, -1)])
    keys.add(keyOf(spelling.join('')));
  for (const name of names) if (name) keys.add(keyOf(name)).add(keyOf(name.split(SEPARATOR, 1)[0]));
  keys.delete('');
  return (text) => {
    if (text.length > 100) return false;
    const key = keyOf(text);
    if (keys.has(key)) return true;
    const plain = /[äöü]/.test(key) ? key.replace(/[äöü]/g, (letter) => `${letter.normalize('NFD')[0]}e`) : key;
    return keys.has(plain) || keys.has(plain.replace(/^(?:the|der|die|das)|(?:online|blog|magazine?|docs)$/g, ''));
  };
}

/** The site's name as a title gives it. */
export function siteInTitle(title: string | undefined, isSite: (text: string) => boolean): string | undefined {
  return title?.split(SEPARATOR).findLast((part, index) => index % 2 === 0 && isSite(part));
}
