import { ExtractError } from '../errors.js';
import { load } from '../lazy.js';
import { checkOutputSize } from '../limits.js';
import type { Rendering } from '../render/index.js';
import type { Page } from '../scan/page.js';
import { Tag, tagNames, voidTags } from '../scan/tags.js';
import type { ReadContext } from './reader.js';
import { escapeHtml, renderWhole } from './views.js';

/** linkedom takes about a kilobyte a node, and Readability copies the tree for each of its attempts. */
const MOST_NODES = 150_000;

/** The backup engine: Readability chooses the content and turndown writes the Markdown. */
export function readWithReadability(
  page: Page,
  scope: number[] | undefined,
  baseUrl: string,
  context: ReadContext,
): Rendering {
  if (page.size > MOST_NODES) {
    throw new ExtractError('input-limit', `The page has more than the ${MOST_NODES} nodes that Readability is given`);
  }
  const { parseHTML } = load('linkedom');
  const { Readability } = load('@mozilla/readability');
  const Turndown = load('turndown');
  const title = page.landmarks.titles.slice(0, 1).map((node) => escapeHtml(page.textOf(node)));
  const body = (scope ?? [0]).map((node) => serialize(page, node)).join('\n');
  const article = context.deadline.enforce(() => {
    const { document } = parseHTML(`<html><head><title>${title}</title></head><body>${body}</body></html>`);
    return new Readability(document, { keepClasses: true }).parse()?.content ?? '';
  });
  // Cleaned first, so that this engine too gives absolute links and nothing that runs.
  const cleaned = renderWhole(article, context, baseUrl);
  const turndown = new Turndown({ headingStyle: 'atx', codeBlockStyle: 'fenced', bulletListMarker: '-' });
  const escapeMarkdown = turndown.escape.bind(turndown);
  turndown.escape = (text) => escapeMarkdown(text).replace(/<(?=[a-z/!?])/gi, '\\<');
  const markdown = context.deadline.enforce(() => turndown.turndown(cleaned.html()));
  const { links, images } = cleaned;
  const forms = { links, images, text: () => cleaned.text(), html: () => cleaned.html() };
  return { markdown: checkOutputSize(markdown, context.limits), ...forms };
}

/** linkedom implies no tags and has no depth limit, so it is given the tree that the scanner has repaired. */
function serialize(page: Page, node: number): string {
  const tag = page.tag(node);
  if (tag === Tag.Text) return escapeHtml(page.textOf(node));
  if (tag === Tag.Script || tag === Tag.Style || tag === Tag.Title || tag === Tag.Base) return '';
  let inner = '';
  for (let child = node + 1; child < page.end(node); child = page.end(child)) inner += serialize(page, child);
  if (tag === Tag.Root || tag === Tag.Html || tag === Tag.Body) return inner;
  const name = tag === Tag.Other ? page.nameOf(node) : tagNames[tag];
  const attributes = page
    .attributes(node)
    .filter(([key]) => /^[a-z][\w-]*$/.test(key))
    .map(([key, value]) => ` ${key}="${escapeHtml(value)}"`);
  return `<${name}${attributes.join('')}>${voidTags[tag] ? '' : `${inner}</${name}>`}`;
}
