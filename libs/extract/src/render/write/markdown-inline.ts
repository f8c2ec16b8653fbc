import { type Inline, Style } from '../content.js';
import { type Line, settleEmphasis } from './emphasis.js';
import { escapeDestination, escapeLabel, escapeTex, joinEscaped, longestBacktickRun, type Place } from './escape.js';

const DELIMITERS: Record<number, string> = {
  [Style.strong]: '**',
  [Style.emphasis]: '*',
  [Style.strong | Style.emphasis]: '***',
  [Style.strike]: '~~',
};
/** Most paragraphs and cells are this, and need none of the work below. */
const PLAIN_PROSE = /^[A-Za-z][^\\`[\]<&*_~#]*$/;
/** Without a scheme it would be a tag, and parsers show its percent escapes decoded. */
const AUTOLINK = /^\w{2,}:[^%]*$/;
const BREAKS: Record<Place, string> = { paragraph: '  \n', heading: ' ', cell: '<br>' };

export function inlineMarkdown(inlines: Inline[], place: Place): string {
  const [first] = inlines;
  if (inlines.length === 1 && first.kind === 'text' && PLAIN_PROSE.test(first.text)) return first.text;
  const line: Line = { texts: [''], syntax: [], pairs: [] };
  addInlines(line, inlines, place);
  if (line.pairs.length > 0) settleEmphasis(line);
  keepCodeSpansApart(line);
  return joinEscaped(line.texts, line.syntax, place);
}

/** In a cell, `\|` would end the cell for some parsers however it is escaped. TeX has another name for it. */
export function inlineTex(tex: string, place: Place): string {
  return `$${escapeTex(place === 'cell' ? tex.replace(/\\\\?\|/g, (bar) => (bar.length > 2 ? '\\\\ |' : '\\Vert{}')) : tex)}$`;
}

export function codeSpan(code: string, place: Place): string {
  // A span has no way to write a backslash before a bar that every parser of tables reads alike.
  if (place === 'cell' && code.includes('\\|'))
    return `<code>${code.replace(/[\\`*_~[\]<&$|]/g, (sign) => `&#${sign.charCodeAt(0)};`)}</code>`;
  const fence = '`'.repeat(longestBacktickRun(code) + 1);
  const padded = code.startsWith('`') || code.endsWith('`') || (code.startsWith(' ') && code.endsWith(' '));
  return padded ? `${fence} ${code} ${fence}` : fence + code + fence;
}

function addInlines(line: Line, inlines: Inline[], place: Place): void {
  for (const inline of inlines) {
    switch (inline.kind) {
      case 'text':
        line.texts[line.texts.length - 1] += inline.text;
        break;
      case 'code':
        addSyntax(line, codeSpan(inline.text, place));
        break;
      case 'math':
        addSyntax(line, inlineTex(inline.text, place));
        break;
      case 'image':
        addSyntax(line, `![${escapeLabel(inline.alt)}](${escapeDestination(inline.url)})`);
        break;
      case 'break':
        addSyntax(line, BREAKS[place]);
        break;
      case 'link':
        addLink(line, inline, place);
        break;
      case 'styled':
        addStyled(line, inline.style, inline.inlines, place);
    }
  }
}

function addSyntax(line: Line, syntax: string): number {
  line.texts.push('');
  return line.syntax.push(syntax) - 1;
}

function addLink(line: Line, { target, inlines }: Inline & { kind: 'link' }, place: Place): void {
  const [first] = inlines;
  if (target.note?.label) addSyntax(line, `[^${target.note.label}]`);
  else if (target.url === '') addInlines(line, inlines, place);
  else if (inlines.length === 1 && first.kind === 'text' && first.text === target.url && AUTOLINK.test(target.url))
    addSyntax(line, `<${target.url}>`);
  else {
    addSyntax(line, '[');
    addInlines(line, inlines, place);
    addSyntax(line, `](${escapeDestination(target.url)})`);
  }
}

function addStyled(line: Line, style: number, inlines: Inline[], place: Place): void {
  const [first] = inlines;
  if (inlines.length === 1 && first.kind === 'styled' && DELIMITERS[style | first.style]) {
    addStyled(line, style | first.style, first.inlines, place);
    return;
  }
  // Markdown has no syntax for these two, and without them 10² would read as 102.
  const tag = style === Style.superscript ? 'sup' : 'sub';
  const delimiter = DELIMITERS[style];
  const open = addSyntax(line, delimiter ?? `<${tag}>`);
  addInlines(line, inlines, place);
  const close = addSyntax(line, delimiter ?? `</${tag}>`);
  if (delimiter) line.pairs.push([open, close]);
}

/** Two code spans that touch would have their backticks read as one run. */
function keepCodeSpansApart({ texts, syntax }: Line): void {
  for (let i = 1; i < syntax.length; i++) {
    if (texts[i] === '' && syntax[i].startsWith('`') && syntax[i - 1].endsWith('`')) texts[i] = ' ';
  }
}
