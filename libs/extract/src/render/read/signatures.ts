import { Flag, type Page } from '../../scan/page.js';
import { blockTags, Tag } from '../../scan/tags.js';
import { collapse, shortText } from './characters.js';

const SIGNATURE_CLASS = /(?:^|\s)(?:sig-object|code-header|structfield|memproto|(?:member|type)-signature)(?:\s|$)/;
const DEFINITION_LIST =
  /(?:^|\s)(?:(?:first-)?def(?:fn|typefn|vr|typevr|tp|block)?|function|method|classmethod|class|attribute|exception|macro)(?:\s|$)/;
const CALL = /^[^()]{0,80}[\w>\]] ?\(.*\)/;
/** Links that stand in a signature and are no part of it. */
const TOOL_LINK = /^(?:[¶#§]|\[?(?:source|src)\]?)$/i;
const MOST_NODES = 1000;

/** The signature of a function, a type or a field, where this element is one that opens an entry of an API reference. */
export function signatureOf(page: Page, node: number, classes: string): string | undefined {
  const isTerm = page.tag(node) === Tag.Dt;
  const isNamed = classes !== '' && SIGNATURE_CLASS.test(classes);
  if ((!isNamed && !isTerm) || page.end(node) - node > MOST_NODES) return undefined;
  // An entry has an address of its own, which the terms of a glossary or a list of parameters lack.
  if (!isNamed && !page.hasAttribute(node, 'id') && !page.hasAttribute(node + 1, 'id')) return undefined;
  let text = '';
  let hasCode = false;
  for (let inner = node + 1; inner < page.end(node); inner++) {
    const tag = page.tag(inner);
    const isTool = tag === Tag.Button || (tag === Tag.A && isToolLink(page, inner));
    if (isTool || page.isHidden(inner)) inner = page.end(inner) - 1;
    else if (tag === Tag.Text) text += page.textOf(inner);
    else if (blockTags[tag] || tag === Tag.Br) text += ' ';
    hasCode ||= page.has(inner, Flag.Code) || tag === Tag.Tt;
  }
  text = collapse(text)
    .replace(/^[\s:]+(?=\s)/, '')
    .trim();
  const isEntry = isNamed || DEFINITION_LIST.test(page.classOf(page.parent(node))) || (hasCode && CALL.test(text));
  return isEntry && text !== '' ? text : undefined;
}

function isToolLink(page: Page, link: number): boolean {
  const text = shortText(page, link) ?? '';
  // A method may be called `source`.
  return TOOL_LINK.test(text) && (!/^\w/.test(text) || !page.attribute(link, 'href')?.startsWith('#'));
}
