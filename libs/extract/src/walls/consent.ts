import { Flag, hiddenFlags, type Page } from '../scan/page.js';
import { blockTags, Tag, tagSet } from '../scan/tags.js';
import { shownFlags } from '../select/shown.js';
import { chromeTags, sizeOf } from './notice.js';
import { CONSENT } from './signs.js';

const LONGEST_LABEL = 48;
const MOST_NODES_IN_LABEL = 12;
/** The text that a wall may have besides its notice and its heading: in prose, and in links. */
const SPARE = { prose: 12, links: 100 };
/** The share of a notice that speaks of consent, where neither markup nor title says what it is. Else half. */
const LEAST_SHARE_ON_TOPIC = 0.6;
const contentTags = tagSet('img video audio pre');

interface Paragraph {
  node: number;
  text: string;
}

/**
 * Whether a page is a request for consent and nothing else. It must have a control that accepts, and all its prose must
 * belong to the request. So a privacy policy is safe, and so is any page that has a banner beside its content.
 */
export function isConsentWall(page: Page, titles: string[], heading: number): boolean {
  if (!longestTexts(page).some((node) => CONSENT.topic.test(page.textOf(node).toLowerCase()))) return false;
  const controls = acceptControls(page);
  if (controls.length === 0) return false;
  // Content may wait behind the notice, hidden until it is answered.
  if (shownFlags(page) !== page.columns.flags) return false;
  const paragraphs = paragraphsOf(page, heading);
  const onTopic = paragraphs.filter(({ text }) => CONSENT.topic.test(text));
  if (!onTopic.some(({ text }) => CONSENT.subject.test(text))) return false;
  const isTitled = titles.some((title) => CONSENT.title.test(title));
  return controls.some((control) => {
    const { box, isNamed } = boxOf(page, control, onTopic);
    const isInside = (node: number): boolean => node >= box && node < page.end(box);
    const outside = paragraphs.filter(({ node }) => !isInside(node));
    if (total(outside) > SPARE.prose || hasOtherContent(page, isNamed || isTitled ? box : control)) return false;
    if (isNamed || isTitled) return total(onTopic) * 2 > total(paragraphs) * LEAST_SHARE_ON_TOPIC;
    return onTopic[0] === paragraphs[0] && total(onTopic) > total(paragraphs) * LEAST_SHARE_ON_TOPIC;
  });
}

/** The two longest texts that show. They clear nearly every page, with nothing else decoded. */
function longestTexts(page: Page): number[] {
  const { offsets, stops } = page.columns;
  const lengthOf = (node: number): number => stops[node] - offsets[node];
  let first = 0;
  let second = 0;
  for (let node = 1; node < page.size; node++) {
    if (isPassedOver(page, node)) node = page.end(node) - 1;
    else if (page.tag(node) !== Tag.Text || page.has(node, Flag.Link | Flag.Blank)) continue;
    else if (lengthOf(node) > lengthOf(first)) [first, second] = [node, first];
    else if (lengthOf(node) > lengthOf(second)) second = node;
  }
  return [first, second].filter((node) => node > 0);
}

function total(paragraphs: Paragraph[]): number {
  return paragraphs.reduce((sum, { text }) => sum + sizeOf(text), 0);
}

/** The first few controls that accept, by their label or their markup. In any other language, a form of two buttons. */
function acceptControls(page: Page): number[] {
  const controls: number[] = [];
  for (let node = 1; node < page.size && controls.length < 4; node++) {
    const tag = page.tag(node);
    if (page.isHidden(node)) node = page.end(node) - 1;
    else if (tag === Tag.Form ? isChoice(page, node) : (tag === Tag.A || isButton(page, node)) && accepts(page, node)) {
      controls.push(node);
    }
  }
  return controls;
}

function isButton(page: Page, node: number): boolean {
  const tag = page.tag(node);
  if (tag === Tag.Input) return /^(?:submit|button)$/i.test(page.attribute(node, 'type') ?? '');
  return tag === Tag.Button || (tag !== Tag.Text && page.attribute(node, 'role') === 'button');
}

function accepts(page: Page, control: number): boolean {
  if (page.end(control) - control > MOST_NODES_IN_LABEL) return false;
  const label = (page.textOf(control).trim() || (page.attribute(control, 'value') ?? '')).toLowerCase();
  if (label.length > LONGEST_LABEL) return false;
  if (page.tag(control) === Tag.A) return CONSENT.accept.test(label) && !CONSENT.document.test(label);
  return CONSENT.accept.test(label) || CONSENT.acceptName.test(namesOf(page, control));
}

function isChoice(page: Page, form: number): boolean {
  let buttons = 0;
  for (let node = form + 1; node < Math.min(page.end(form), form + 200); node++) {
    if (isButton(page, node)) buttons++;
    else if (page.tag(node) === Tag.Textarea) return false;
    else if (page.tag(node) === Tag.Input && !/^(?:hidden|checkbox)$/i.test(page.attribute(node, 'type') ?? ''))
      return false;
  }
  return buttons >= 2;
}

function namesOf(page: Page, node: number): string {
  return ['class', 'id', 'name', 'value', 'action'].map((name) => page.attribute(node, name) ?? '').join(' ');
}

/** The outermost box around a control that is named for consent, or else the smallest that holds the talk of it. */
function boxOf(page: Page, control: number, onTopic: Paragraph[]): { box: number; isNamed: boolean } {
  let named = -1;
  let smallest = -1;
  for (let box = control; box >= 0; box = page.parent(box)) {
    const held = onTopic.filter(({ node }) => node >= box && node < page.end(box)).length;
    if (smallest < 0 && held === onTopic.length) smallest = box;
    if (held > 0 && isConsentBox(page, box)) named = box;
  }
  return { box: named < 0 ? smallest : named, isNamed: named >= 0 };
}

/** A page's own wrapper may be named for the banner that it shows, and an article for its subject. */
function isConsentBox(page: Page, box: number): boolean {
  const tag = page.tag(box);
  if (tag === Tag.Root || tag === Tag.Html || tag === Tag.Body || tag === Tag.Main || tag === Tag.Article) return false;
  return CONSENT.box.test(namesOf(page, box));
}

/** The prose that shows, in lower case, without navigation, controls and the main heading. */
function paragraphsOf(page: Page, heading: number): Paragraph[] {
  const paragraphs: Paragraph[] = [];
  let open: Paragraph | undefined;
  for (let node = 1; node < page.size; node++) {
    const tag = page.tag(node);
    if (node === heading || isPassedOver(page, node)) node = page.end(node) - 1;
    else if (blockTags[tag]) open = undefined;
    else if (tag === Tag.Text && !page.has(node, Flag.Link | Flag.Blank)) {
      if (!open) paragraphs.push({ node, text: '' });
      open = paragraphs[paragraphs.length - 1];
      open.text += page.textOf(node).replace(/\s+/g, ' ').toLowerCase();
    }
  }
  return paragraphs;
}

function isPassedOver(page: Page, node: number): boolean {
  return page.has(node, hiddenFlags) || chromeTags[page.tag(node)] === 1;
}

/** Whether there are pictures, code or a list of links outside the notice and the page's header. */
function hasOtherContent(page: Page, notice: number): boolean {
  let linkText = 0;
  for (let node = 1; node < page.size; node++) {
    const tag = page.tag(node);
    if (node === notice || tag === Tag.Header || isPassedOver(page, node)) node = page.end(node) - 1;
    else if (contentTags[tag] && !/logo/i.test(page.attributes(node).join())) return true;
    else if (tag === Tag.Text && page.has(node, Flag.Link)) linkText += sizeOf(page.textOf(node).trim());
  }
  return linkText > SPARE.links;
}
