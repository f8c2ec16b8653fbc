import { DEFAULTS } from '@pagemill/core';
import { MAX_WAIT_MS } from '../options.js';
import { productToken } from '../request-headers.js';

export interface Robots {
  allows(url: string): boolean;
  crawlDelayMs?: number;
  sitemaps: string[];
}

interface Rule {
  allow: boolean;
  length: number;
  /** The literal text before the first wildcard, and after each. */
  prefix: string;
  parts: string[];
  anchored: boolean;
}

interface Group {
  present: boolean;
  rules: Rule[];
  delayMs?: number;
}

/** Reads the rules that RFC 9309 gives to `userAgent`: those of every group that names it, or else those for `*`. */
export function parseRobots(origin: string, text: string, userAgent = DEFAULTS.userAgent): Robots {
  const token = productToken(userAgent);
  const ours: Group = { present: false, rules: [] };
  const anyone: Group = { present: false, rules: [] };
  const current = new Set<Group>();
  const sitemaps = new Set<string>();
  const undelayed = new Set<Group>();
  let inRules = false;
  let afterDelay = false;

  for (const line of text.split(/[\r\n]+/)) {
    const [, field = '', rest = ''] = /^\s*([a-z-]+)\s*:([^#]*)/i.exec(line) ?? [];
    const name = field.toLowerCase();
    const value = rest.trim();
    if (name === 'user-agent') {
      if (inRules) current.clear();
      if (inRules || afterDelay) undelayed.clear();
      inRules = afterDelay = false;
      const isOurs = /^[\w-]+/.exec(value)?.[0].toLowerCase() === token;
      const group = /^\*(?:\s|$)/.test(value) ? anyone : isOurs && ours;
      if (!group) continue;
      group.present = true;
      current.add(group);
      undelayed.add(group);
    } else if (name === 'allow' || name === 'disallow') {
      inRules = true;
      if (value) for (const group of current) group.rules.push(parseRule(value, name === 'allow'));
    } else if (name === 'crawl-delay') {
      // It ends no group (RFC 9309 §2.2.4), and binds the user agents named since the last one.
      const delayMs = Math.min(Math.ceil(Number.parseFloat(value) * 1000), MAX_WAIT_MS);
      if (delayMs > 0) for (const group of undelayed) group.delayMs = Math.max(group.delayMs ?? 0, delayMs);
      afterDelay = true;
    } else if (name === 'sitemap' && value && URL.canParse(value, origin)) {
      const { href } = new URL(value, origin);
      if (/^https?:/.test(href)) sitemaps.add(href);
    }
  }

  const { rules, delayMs } = ours.present ? ours : anyone;
  // The longest rule wins, and `allow` wins a tie, so in this order the first match decides.
  rules.sort((a, b) => b.length - a.length || Number(b.allow) - Number(a.allow));
  return {
    allows(url): boolean {
      if (rules.length === 0) return true;
      const path = comparable(/^[^/]*\/\/[^/?#]*\/?([^#]*)/.exec(url)?.[1] ?? '');
      const target = `/${path}`;
      const decoded = target.replace(/\?.*/, decodeDelimiters);
      const applies = (rule: Rule): boolean => matches(rule, target) || (decoded !== target && matches(rule, decoded));
      return path === 'robots.txt' || (rules.find(applies)?.allow ?? true);
    },
    crawlDelayMs: delayMs,
    sitemaps: [...sitemaps],
  };
}

function parseRule(pattern: string, allow: boolean): Rule {
  const anchored = pattern.endsWith('$');
  const pieces = (anchored ? pattern.slice(0, -1) : pattern)
    .replace(/\?.*/, decodeDelimiters)
    .split('*')
    .map(comparable);
  const [prefix, ...parts] = pieces;
  return { allow, length: pieces.join('*').length + Number(anchored), prefix, parts, anchored };
}

/** Takes each part at its first occurrence, which is enough for `*` and never backtracks. */
function matches({ prefix, parts, anchored }: Rule, path: string): boolean {
  if (!path.startsWith(prefix)) return false;
  let at = prefix.length;
  for (let index = 0; index < parts.length; index++) {
    const part = parts[index];
    if (anchored && index === parts.length - 1) return path.length - part.length >= at && path.endsWith(part);
    const found = path.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return !anchored || at === path.length;
}

/** One spelling for each octet: unreserved characters bare, and what a URL may or may not escape escaped. */
function comparable(text: string): string {
  return text.replace(/%[\da-f]{2}|[^\w\-.~:/?@!&()+,;=%]+/gi, (found) => {
    if (found[0] !== '%') return Buffer.from(found).toString('hex').toUpperCase().replace(/../g, '%$&');
    const character = String.fromCharCode(Number.parseInt(found.slice(1), 16));
    return /[\w\-.~]/.test(character) ? character : found.toUpperCase();
  });
}

/** In a query, a URL's delimiters mean the same whether or not they are escaped (RFC 9309 §2.2.2). */
function decodeDelimiters(query: string): string {
  return query.replace(/%(?:3A|2F|3F|40)/gi, decodeURIComponent);
}
