import { ExtractError } from '../errors.js';
import { hasScripts } from '../limitations.js';
import type { Head } from '../metadata/head.js';
import { shownText } from '../metadata/lines.js';
import { SEPARATOR } from '../metadata/site.js';
import { webUrl } from '../metadata/values.js';
import { isPrompt, type Refresh, RefreshError } from '../refresh.js';
import type { Page } from '../scan/page.js';
import { Tag } from '../scan/tags.js';
import type { Wall } from '../types.js';
import { isConsentWall } from './consent.js';
import { type Notice, readNotice, roughProseOf, spareProse } from './notice.js';
import { isShell } from './shell.js';
import { CHALLENGE, LOGIN, NOT_FOUND, REDIRECT_NOTICE, type Signs } from './signs.js';

/** The most bytes of prose on a wall, with room for a cookie banner. */
const MOST_ROUGH_PROSE = { consent: 4000, titled: 2500, untitled: 600 };
/** The prose that a wall may hold besides its notice, by how much else points to it. */
const SPARE = { titleAndMore: 500, twoSigns: 150, sentence: 40, title: 16 };

const MESSAGES: Record<Wall, string> = {
  'bot-challenge': 'The page is a bot challenge, not the content',
  'consent-wall': 'The page asks for consent to cookies instead of showing the content',
  'login-wall': 'The page asks for a login instead of showing the content',
  'soft-404': 'The page says that it was not found',
  'script-only': 'The page has no content until its scripts run; `render` auto runs them in a browser',
};
const SLOW_REFRESH = 'The page has no content, and sends its visitor to another only after a long wait';

/**
 * Why to refuse a page that shows a wall, or a mere redirect, in place of content. Words alone never make one: the page
 * must also have next to nothing else to say, so an article about these things is safe.
 */
export function findWall(page: Page, head: Head, refresh: Refresh | undefined): ExtractError | undefined {
  const roughProse = roughProseOf(page, MOST_ROUGH_PROSE.consent);
  if (roughProse > MOST_ROUGH_PROSE.consent) return undefined;
  const { headings, body } = page.landmarks;
  const heading = headings.find((node) => page.tag(node) === Tag.H1 && !page.isHidden(node)) ?? headings[0] ?? -1;
  const titles = [...(head.title ?? '').split(SEPARATOR), heading < 0 ? '' : (shownText(page, heading) ?? '')]
    .filter((title) => title.length < 100)
    .map((title) => title.toLowerCase().replace(/^[\s¡]+|[\s.!?…]+$/g, ''));
  const isTitled = [CHALLENGE, NOT_FOUND, LOGIN].some((signs) => titles.some((title) => signs.title.test(title)));
  const mostProse = isTitled ? MOST_ROUGH_PROSE.titled : MOST_ROUGH_PROSE.untitled;
  const notice = roughProse > mostProse ? undefined : readNotice(page, titles, heading);
  if (notice) {
    if (shows(notice, CHALLENGE, CHALLENGE.markup.test(page.latin1.toString()))) return wallError('bot-challenge');
    if (shows(notice, NOT_FOUND, body >= 0 && NOT_FOUND.markup.test(page.classOf(body)))) return wallError('soft-404');
    if (shows(notice, LOGIN, notice.hasPassword)) return wallError('login-wall');
    if (refresh && onlySendsOn(page, notice, refresh, head.base)) {
      return isPrompt(refresh) ? new RefreshError(refresh) : new ExtractError('no-content', SLOW_REFRESH);
    }
    if (isShell(page, notice)) return wallError('script-only');
  }
  return isConsentWall(page, titles, heading) ? wallError('consent-wall') : undefined;
}

export function emptyPageError(page: Page): ExtractError {
  return hasScripts(page) ? wallError('script-only') : new ExtractError('no-content', 'The page has no content');
}

function wallError(wall: Wall): ExtractError {
  return new ExtractError('no-content', MESSAGES[wall], { wall });
}

/** In any language, a notice shows by its link to where the page leads, or by leaving no time to read it. */
function onlySendsOn(page: Page, notice: Notice, { url, seconds }: Refresh, base: string): boolean {
  const spare = spareProse(notice, REDIRECT_NOTICE);
  if (notice.linkText >= 200 || spare >= SPARE.twoSigns) return false;
  const isAnnounced = spare < notice.prose - notice.heading;
  if (notice.hasMedia) return spare < SPARE.title && (isAnnounced || seconds === 0);
  if (spare < SPARE.title || (seconds === 0 && spare < SPARE.sentence)) return true;
  const leadsThere = (link: number): boolean =>
    webUrl(page.attribute(link, 'href'), base)?.href.split('#', 1)[0] === url;
  return page.landmarks.anchors.some(leadsThere);
}

function shows(notice: Notice, signs: Signs, hasMarkup: boolean): boolean {
  const hasTitle = notice.titles.some((title) => signs.title.test(title));
  const hasSentence = notice.sentences.some((sentence) => signs.sentence.test(sentence));
  const spare = spareProse(notice, signs.sentence);
  const count = Number(hasTitle) + Number(hasSentence) + Number(hasMarkup);
  if (count === 3) return true;
  if (hasTitle && spare < SPARE.titleAndMore && notice.sentences.some((text) => signs.hint?.test(text))) return true;
  if (count === 2) return hasTitle ? spare < SPARE.titleAndMore : spare < SPARE.twoSigns && notice.linkText < 300;
  if (count === 0 || notice.linkText > 100) return false;
  if (hasMarkup) return notice.prose <= (signs === LOGIN ? notice.heading : 0) && !notice.hasMedia;
  return spare < (hasTitle ? SPARE.title : SPARE.sentence);
}
