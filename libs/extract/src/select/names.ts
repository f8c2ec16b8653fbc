import { hashOf } from '../scan/hash.js';
import type { Outline } from './outline.js';

function nameSet(words: string): Set<number> {
  return new Set(
    words
      .trim()
      .split(/\s+/)
      .map((word) => hashOf(word) >> 2),
  );
}

/** These never drop a block. They only stop the rules of structure from restoring one that the model dropped. */
export const clutterNames: Set<number> = nameSet(`
  ad ads advert advertisement author bio breadcrumb breadcrumbs byline comments cta feedback footer menu nav navbar
  navfooter navheader navigation newsletter pager pagination popular promo recommended related share sharing sidebar
  signup social sponsored subscribe tags teaser toolbar trending widget`);

export const calloutNames: Set<number> = nameSet(
  'admonition attention callout caution danger hint important note notecard tip warning',
);

export const captionNames: Set<number> = nameSet('caption figcaption figure');

export const titleNames: Set<number> = nameSet('title headline');

export const creditWords: Set<number> = nameSet('photo photograph foto credit credits courtesy getty copyright');

export const cookieNames: Set<number> = nameSet(
  'cookie cookies consent gdpr onetrust cookiebot cookiebar cookieconsent cookiebanner cookienotice',
);

export const bannerNames: Set<number> = nameSet(
  'banner bar notice popup modal dialog overlay cookiebar cookiebanner cookienotice',
);

/** Whether one of these words is in a box's class, id or role. */
export function isNamed({ tokens, tokenStarts, tokenStops }: Outline, box: number, names: Set<number>): boolean {
  for (let at = tokenStarts[box]; at < tokenStops[box]; at++) if (names.has(tokens[at] >> 2)) return true;
  return false;
}
