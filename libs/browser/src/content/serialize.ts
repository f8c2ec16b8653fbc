import { escapeAttribute, escapeText } from 'entities/escape';
import { attributeOf, type Element, type Frame, framedBody } from './snapshot.js';

const names = (list: string): Set<string> => new Set(list.split(' '));

const VOID = names('area base br col embed frame hr img input link meta param source track wbr');
/** They have done their work. */
const SPENT = names('style noscript template');
/** What is in these is never drawn as it stands, and is content all the same. */
const UNDRAWN_INSIDE = names('head svg math select picture video audio object canvas');
const NEVER_MARKED = names('head body script meta link title');
const URL_ATTRIBUTES = names('href src poster cite');
const RUNNABLE_SCRIPT = /^$|script|module|importmap|speculationrules/i;
/** A script can give a node a name that no HTML can spell. */
const SPELLABLE = /^[^\s"'<>/=]+$/;

interface Place {
  /** Whether an element that is not drawn here was hidden by its own style. */
  marksHidden: boolean;
  /** Set inside a frame, whose links must not resolve against the page. */
  baseUrl?: string;
}

/** The HTML of what a page shows: its frames in place, no scripts, and `hidden` on what its styles hide. */
export function serialize({ root }: Frame): string {
  return `<!doctype html>${childrenOf(root, { marksHidden: true })}`;
}

function childrenOf({ name, children, isShown, isDeferred }: Element, { marksHidden, baseUrl }: Place): string {
  const isJudged = marksHidden && isShown && !UNDRAWN_INSIDE.has(name);
  let html = '';
  for (const child of children) {
    if (child.kind === 'text') html += escapeText(child.text);
    else html += elementOf(child, { baseUrl, marksHidden: isJudged && (child.isShown || !isDeferred) });
  }
  return html;
}

function elementOf(element: Element, place: Place): string {
  const { name } = element;
  if (SPENT.has(name)) return '';
  if (name === 'script') return dataScriptOf(element);
  if (name === 'slot' || name === 'frameset' || !SPELLABLE.test(name)) return childrenOf(element, place);
  const body = framedBody(element);
  if (body) return `<div>${childrenOf(body, { ...place, baseUrl: element.frame?.baseUrl })}</div>`;
  const isHidden = place.marksHidden && !element.isShown && !NEVER_MARKED.has(name);
  const startTag = `<${name}${attributesOf(element, place)}${isHidden ? ' hidden' : ''}>`;
  return VOID.has(name) ? startTag : `${startTag}${childrenOf(element, place)}</${name}>`;
}

function attributesOf({ attributes }: Element, { baseUrl }: Place): string {
  let html = '';
  for (const [name, written] of attributes) {
    const value = baseUrl && URL_ATTRIBUTES.has(name) ? (URL.parse(written, baseUrl)?.href ?? written) : written;
    if (SPELLABLE.test(name)) html += ` ${name}="${escapeAttribute(value)}"`;
  }
  return html;
}

/** JSON-LD and formulas are kept. */
function dataScriptOf(script: Element): string {
  if (RUNNABLE_SCRIPT.test(attributeOf(script, 'type') ?? '')) return '';
  const data = script.children.map((child) => (child.kind === 'text' ? child.text : '')).join('');
  return `<script${attributesOf(script, { marksHidden: false })}>${data.replace(/<(?=\/script|!--)/gi, '\\u003c')}</script>`;
}
