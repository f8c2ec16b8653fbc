import type { Env } from 'markdown-it';
import { blockParser } from './markdown-blocks.js';

const { helpers, utils } = blockParser;
/** An escape, a code span, a bracket, an autolink, or a link or image in HTML. */
const MARKUP =
  /\\[\s\S]|(`+)(?!`)[\s\S]*?(?<!`)\1(?!`)|`+|!?\[|\]|<([a-z][\w+.-]+:[^\s<>]*)>|<\/?a(?:\s[^<>]*)?>|<img\s[^<>]*>/gi;
const DEFINITION = /^ {0,3}\[([^^\]][^\]]*)\]:/;
const AT_LINE_START = /(?:^|\n)(?:[ >]|[-+*] |\d+[.)] )*$/;
const BLOCK_MARKER = /^(?:\d+(?=[.)](?: |$))|(?=#+(?: |$)|[-+](?: |$)|>))/;

/** Keeps links' text and images' descriptions, and drops their addresses. Code stays as it is, and each line in its place. */
export function withoutLinks(markdown: string): string {
  const env: Env = {};
  const lines = markdown.split(/\r\n?|\n/);
  const tokens = blockParser.parse(lines.join('\n'), env);
  const isDefined = (label: string): boolean =>
    env.references !== undefined &&
    !label.startsWith('^') &&
    Object.hasOwn(env.references, utils.normalizeReference(label));
  const isText = new Uint8Array(lines.length);
  for (const { type, map } of tokens) {
    if (!map || isText[map[0]] || !['inline', 'tr_open', 'fence', 'code_block'].includes(type)) continue;
    isText.fill(1, ...map);
    if (type === 'fence' || type === 'code_block') continue;
    const plain = stripInline(lines.slice(...map).join('\n'), isDefined).split('\n');
    for (let line = map[0]; line < map[1]; line++) lines[line] = plain[line - map[0]] ?? '';
  }
  return lines.map((line, at) => (!isText[at] && isDefined(DEFINITION.exec(line)?.[1] ?? '^') ? '' : line)).join('\n');
}

function stripInline(source: string, isDefined: (label: string) => boolean): string {
  const parts: string[] = [];
  const open: { part: number; start: number; textStart: number }[] = [];
  let done = 0;
  MARKUP.lastIndex = 0;
  for (let match = MARKUP.exec(source); match; match = MARKUP.exec(source)) {
    const { 0: markup, 2: autolink, index } = match;
    parts.push(source.slice(done, index));
    done = MARKUP.lastIndex;
    const opening = markup === ']' ? open.pop() : undefined;
    const end = opening && (inlineEnd(source, done) ?? referenceEnd(source, opening.textStart, done, isDefined));
    if (opening && end) {
      parts[opening.part] = '';
      // Without its bracket, "[1. Introduction](…)" would start a list.
      if (AT_LINE_START.test(source.slice(Math.max(0, opening.start - 40), opening.start)))
        parts[opening.part + 1] = parts[opening.part + 1].replace(BLOCK_MARKER, '$&\\');
      done = MARKUP.lastIndex = end;
    } else if (markup[0] === '<') {
      parts.push(autolink ?? /\salt=(["'])(.*?)\1/i.exec(markup)?.[2] ?? '');
    } else {
      if (markup === '[' || markup === '![') open.push({ part: parts.length, start: index, textStart: done });
      parts.push(markup);
    }
  }
  return parts.join('') + source.slice(done);
}

/** The end of the `(address "title")` that starts at `start`. */
function inlineEnd(source: string, start: number): number | undefined {
  if (source[start] !== '(') return undefined;
  const afterSpaces = (from: number): number =>
    /\s/.test(source[from] ?? '') ? from + source.slice(from).search(/\S|$/) : from;
  let at = afterSpaces(start + 1);
  for (const parse of [helpers.parseLinkDestination, helpers.parseLinkTitle]) {
    const { ok, pos } = parse(source, at, source.length);
    if (ok) at = afterSpaces(pos);
  }
  return source[at] === ')' ? at + 1 : undefined;
}

/** The end of `[text][label]`, `[label][]` or `[label]`, whose first brackets close before `start`. */
function referenceEnd(
  source: string,
  textStart: number,
  start: number,
  isDefined: (label: string) => boolean,
): number | undefined {
  const [second = '', label] = /^\[([^[\]]*)\]/.exec(source.slice(start, start + 1000)) ?? [];
  return isDefined(label || source.slice(textStart, start - 1).slice(0, 1000)) ? start + second.length : undefined;
}
