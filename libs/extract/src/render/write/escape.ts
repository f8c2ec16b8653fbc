/** Where a run of inline content stands, which decides what could be mistaken for syntax. */
export type Place = 'paragraph' | 'heading' | 'cell';

const SPECIAL = /[\\`[\]<&]|\*+|_+|~+/g;
const ANY_SPECIAL = /[\\`[\]<&*_~]/;
const ASCII_PUNCTUATION = /[!-/:-@[-`{-~]/;
const WORD = /[\p{L}\p{N}]/u;
const ENTITY = /&(?:#\d{1,7}|#x[\da-f]{1,6}|[a-z][a-z\d]{1,31});/iy;
const TAG_OR_AUTOLINK = /<(?:[/!?]|[a-z][a-z\d-]*(?:[\s/>]|$)|[a-z][a-z\d+.-]+:|[^\s<>@]+@)/iy;
/** `\0` stands for Markdown syntax, which no formula spans. */
const TEX = new RegExp(
  [
    String.raw`\$\$[^$\0]+\$\$`,
    String.raw`(?<![\w$])\$(?![\s$])[^$\n\0]*[^\s$\\\0]\$(?![\w$])`,
    String.raw`\\\((?:(?!\\\()[^\0]){1,8000}?\\\)`,
    String.raw`\\\[(?:(?!\\\[)[^\0]){1,8000}?\\\]`,
    String.raw`\\begin\{((?:equation|align|aligned|gather|multline|eqnarray|cases|array|[pbv]?matrix)\*?)\}(?:(?!\\begin\{\1\})[^\0]){1,8000}?\\end\{\1\}`,
  ].join('|'),
  'g',
);
const BLOCK_START =
  /^(?:#{1,6}(?= |$)|>|[-+*](?= |$)|=+ *$|[:| ]*-[-:| ]*$|(?:\* *){3,}$|(?:_ *){3,}$|~~~|```(?!.*`)|\[[ xX]\](?= |$)|\[(?:[^\]\\]|\\.){0,999}\]:)/;
const BARE_URL = /(?<![\w\\<])(?:https?|ftp):\/\/[^\s<>`\\|]*[^\s<>`\\|.,;:!?'")\]]/g;
const NUMBERED = /^\d{1,9}(?=[.)](?: |$))/;

/**
 * Joins page text with the Markdown syntax between it (`texts[0]`, `syntax[0]`, `texts[1]`, ...), and escapes only
 * the characters that a parser would otherwise act on. That takes the whole paragraph: one `*` alone means nothing.
 */
export function joinEscaped(texts: string[], syntax: string[], place: Place): string {
  let paragraph: Paragraph | undefined;
  let result = '';
  let offset = 0;
  let inLink = false;
  for (let i = 0; i < texts.length; i++) {
    const text = texts[i];
    const before = i > 0 ? syntax[i - 1] : '\n';
    const after = i < syntax.length ? syntax[i] : '';
    if (before === '[') inLink = true;
    else if (before.startsWith('](')) inLink = false;
    let escaped = text;
    if (ANY_SPECIAL.test(text)) {
      paragraph ??= new Paragraph(texts, syntax);
      escaped = paragraph.escape(text, offset, inLink);
    }
    if (after.startsWith('[') && text.endsWith('!')) escaped = `${escaped.slice(0, -1)}\\!`;
    if (before.startsWith('[^') && /^[(:]/.test(text)) escaped = `\\${escaped}`;
    if (place === 'paragraph' && before.endsWith('\n') && text !== '') escaped = escapeLineStart(escaped, after);
    result += escaped + after;
    offset += text.length + after.length;
  }
  if (place === 'heading' && result.endsWith('#')) return result.replace(/(^| )(#+)$/, '$1\\$2');
  return result;
}

function escapeLineStart(text: string, after: string): string {
  const first = text.charCodeAt(0) | 0x20;
  if (first >= 0x61 && first <= 0x7a) return text;
  const line = after === '' || after.endsWith('\n') ? text : `${text}x`;
  const number = NUMBERED.exec(line);
  if (number) return `${number[0]}\\${text.slice(number[0].length)}`;
  // A bracket left open could be closed by `]:` further on, which would make the paragraph a link definition.
  const opensLabel = text.startsWith('[') && after !== '' && !text.includes(']');
  return opensLabel || BLOCK_START.test(line)
    ? text.replace(/^(?:([*_~])\1*|.)/, (run) => `\\${run[0]}`.repeat(run.length))
    : text;
}

/** TeX keeps its backslashes; a space, which TeX ignores, stops it from being read as a tag or a link. */
export function escapeTex(tex: string): string {
  return tex.replace(/<|\](?=\()|`/g, (found: string, at: number) => {
    if (found === '`') return '\\`';
    return found === ']' || matchesAt(TAG_OR_AUTOLINK, tex, at) ? `${found} ` : found;
  });
}

export function escapeLabel(text: string): string {
  return ANY_SPECIAL.test(text) ? text.replace(/[\\`[\]<*~]|(?<![a-z\d])_|_(?![a-z\d])|&(?=#?\w+;)/gi, '\\$&') : text;
}

export function escapeDestination(url: string): string {
  if (!/[()\\;]/.test(url)) return url;
  return url.replace(/^[^()]*(?:\([^()]*\)[^()]*)*$/.test(url) ? /\\|&(?=#?\w+;)/g : /[\\()]|&(?=#?\w+;)/g, '\\$&');
}

export function longestBacktickRun(text: string): number {
  let longest = 0;
  if (text.includes('`')) for (const [run] of text.matchAll(/`+/g)) longest = Math.max(longest, run.length);
  return longest;
}

function matchesAt(pattern: RegExp, text: string, at: number): boolean {
  pattern.lastIndex = at;
  return pattern.test(text);
}

/** Whether a link's text can keep its brackets: they pair up, and none needs an escape of its own. */
function hasHarmlessBrackets(text: string): boolean {
  return !/\[\^|\]\(/.test(text) && /^[^[\]\\]*(?:\[[^[\]\\]*\][^[\]\\]*)*$/.test(text);
}

class Paragraph {
  private readonly reach = new Map<string, { firstOpener: number; lastCloser: number }>();
  private manyBackticks: boolean | undefined;

  private readonly whole: string;
  /** Where each formula starts and ends, last first. */
  private readonly formulas: [start: number, end: number][] = [];

  constructor(
    texts: string[],
    private readonly syntax: string[],
  ) {
    this.whole = texts.map((text, at) => text + (syntax[at] ?? '')).join('');
    if (!/[$\\]/.test(this.whole)) return;
    const masked = (mark = ''): string => (mark.endsWith('\n') ? mark : '\0'.repeat(mark.length));
    const prose = texts.map((text, at) => text + masked(syntax[at])).join('');
    for (const tex of prose.matchAll(TEX)) this.formulas.push([tex.index, tex.index + tex[0].length]);
    this.formulas.reverse();
  }

  escape(text: string, offset: number, inLink: boolean): string {
    const allBrackets = inLink && !hasHarmlessBrackets(text);
    const escaped = (from: number, to: number): string =>
      text
        .slice(from, to)
        .replace(SPECIAL, (found: string, at: number) =>
          this.isSyntax(found, offset + from + at, allBrackets) ? `\\${found[0]}`.repeat(found.length) : found,
        );
    const prose = (from: number, to: number): string => {
      if (inLink || !text.includes('://')) return escaped(from, to);
      // A backslash in a bare address would become part of it, so one that needs any is written as an autolink.
      let written = '';
      let at = from;
      for (const { 0: url, index } of text.slice(from, to).matchAll(BARE_URL)) {
        const start = from + index;
        if (escaped(start, start + url.length) === url) continue;
        written += `${escaped(at, start)}<${url}>`;
        at = start + url.length;
      }
      return written + escaped(at, to);
    };
    let result = '';
    let done = 0;
    for (let tex = this.formulas.at(-1); tex && tex[0] < offset + text.length; tex = this.formulas.at(-1)) {
      const start = Math.max(tex[0] - offset, done);
      const end = Math.max(Math.min(tex[1] - offset, text.length), start);
      result += prose(done, start) + (allBrackets ? prose(start, end) : escapeTex(text.slice(start, end)));
      done = end;
      if (tex[1] > offset + text.length) break;
      this.formulas.pop();
    }
    return result + prose(done, text.length);
  }

  private isSyntax(found: string, at: number, allBrackets: boolean): boolean {
    const { whole } = this;
    const next = whole[at + found.length] ?? '';
    switch (found[0]) {
      case '\\':
        return ASCII_PUNCTUATION.test(next);
      case '`':
        this.manyBackticks ??= whole.indexOf('`') !== whole.lastIndexOf('`');
        return this.manyBackticks;
      case '[':
        return allBrackets || next === '^';
      case ']':
        return allBrackets || next === '(';
      case '<':
        return matchesAt(TAG_OR_AUTOLINK, whole, at);
      case '&':
        return matchesAt(ENTITY, whole, at);
      default:
        return this.mayPair(found[0], at, at + found.length);
    }
  }

  /** Whether a run of `*`, `_` or `~` has a partner in the paragraph, or would lengthen one of our own delimiters. */
  private mayPair(char: string, start: number, end: number): boolean {
    if (this.whole[start - 1] === char || this.whole[end] === char) return true;
    const { firstOpener, lastCloser } = this.reachOf(char);
    return (
      (this.opens(char, start, end) && lastCloser > start) || (this.closes(char, start, end) && firstOpener < start)
    );
  }

  private reachOf(char: string): { firstOpener: number; lastCloser: number } {
    let reach = this.reach.get(char);
    if (reach) return reach;
    reach = { firstOpener: Number.POSITIVE_INFINITY, lastCloser: -1 };
    for (let start = this.whole.indexOf(char), end = 0; start >= 0; start = this.whole.indexOf(char, end)) {
      for (end = start + 1; this.whole[end] === char; ) end++;
      if (this.opens(char, start, end)) reach.firstOpener = Math.min(reach.firstOpener, start);
      if (this.closes(char, start, end)) reach.lastCloser = start;
    }
    if (this.syntax.some((mark) => mark[0] === char)) reach = { firstOpener: -1, lastCloser: this.whole.length };
    this.reach.set(char, reach);
    return reach;
  }

  private opens(char: string, start: number, end: number): boolean {
    return flanks(char, this.whole[end], this.whole[start - 1]);
  }

  private closes(char: string, start: number, end: number): boolean {
    return flanks(char, this.whole[start - 1], this.whole[end]);
  }
}

function flanks(char: string, inner = ' ', outer = ' '): boolean {
  return inner !== ' ' && inner !== '\n' && !(char === '_' && WORD.test(outer));
}
