import { hasScripts } from '../limitations.js';
import { Flag, type Page } from '../scan/page.js';
import { Tag } from '../scan/tags.js';
import { type Notice, sizeOf, spareProse } from './notice.js';
import { LOADING, NEEDS_SCRIPT } from './signs.js';

/** A loading message is no longer than this, in any language. */
const LONGEST_MESSAGE = 48;
const MOUNT_ID = /^(?:root|app|__next|__nuxt|___gatsby)$/;

/** Whether a page is an application's shell: it asks for scripts, says that it is loading, or has an empty mount. */
export function isShell(page: Page, notice: Notice): boolean {
  if (notice.linkText >= 200) return false;
  const plea = notice.sentences.find((sentence) => NEEDS_SCRIPT.test(sentence));
  const spare = spareProse(notice, NEEDS_SCRIPT);
  if (plea && spare <= 0) return hasScripts(page) || plea.includes('script');
  if (spare > LONGEST_MESSAGE || !hasScripts(page)) return false;
  if (notice.prose === 0)
    return notice.linkText < 40 && someElement(page, (node) => isMount(page, node) && isEmpty(page, node));
  const messages = notice.sentences.filter((sentence) => !NEEDS_SCRIPT.test(sentence));
  if (messages.length === 0 || notice.hasMedia) return false;
  const trailsOff = messages.every((message) => LOADING.ellipsis.test(message));
  const holdsAll = (node: number): boolean =>
    page.end(node) - node < 16 && sizeOf(page.textOf(node).replace(/\s+/g, ' ')) >= spare;
  return someElement(page, (node) => (isIndicator(page, node) || (trailsOff && isMount(page, node))) && holdsAll(node));
}

function someElement(page: Page, test: (node: number) => boolean): boolean {
  for (let node = 1; node < page.size; node++) if (page.tag(node) !== Tag.Text && test(node)) return true;
  return false;
}

/** The element that an application would draw itself into. */
function isMount(page: Page, node: number): boolean {
  return MOUNT_ID.test(page.attribute(node, 'id') ?? '') || page.nameOf(node) === 'app-root';
}

function isEmpty(page: Page, node: number): boolean {
  return page.end(node) === node + 1 || (page.end(node) === node + 2 && page.has(node + 1, Flag.Blank));
}

function isIndicator(page: Page, node: number): boolean {
  if (page.isHidden(node) || page.tag(node) === Tag.Body || page.tag(node) === Tag.Html) return false;
  if (page.attribute(node, 'aria-busy') === 'true' || page.attribute(node, 'role') === 'progressbar') return true;
  return LOADING.name.test(`${page.classOf(node)} ${page.attribute(node, 'id')}`);
}
