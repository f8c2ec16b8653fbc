import { unescape as unescapePercents } from 'node:querystring';
import { ExtractError } from '../errors.js';
import { checkOutputSize } from '../limits.js';
import { completeMetadata } from '../metadata/index.js';
import { once } from '../once.js';
import { followable } from '../outlinks.js';
import { languageOfPath } from './languages.js';
import type { Content, Opened, ReadContext } from './reader.js';
import { escapeHtml, renderWhole } from './views.js';

/** A code span, an escape, or a `<` that opens a tag and not an address. */
const CODE_OR_TAG = /`[^`]+`|\\.|<(?![\w.+-]+(?::\/\/|@)[^\s<>]+>)(?=[a-z/!?])/gi;

/** Plain text is kept as it is; source code, known by its file's name, is fenced. */
export function openText(utf8: Buffer, context: ReadContext): Opened {
  const text = normalizeText(utf8);
  const language = languageOfPath(context.url.pathname);
  const code = language ? `<code class="language-${language}">` : '<code>';
  const asCode = once(() => renderWhole(`<pre>${code}${escapeHtml(text)}</code></pre>`, context));
  const content = (): Content => {
    if (text.trim() === '') throw new ExtractError('no-content', 'The page is empty');
    return {
      markdown: language ? asCode().markdown : checkOutputSize(escapeTags(text), context.limits),
      metadata: completeMetadata({ title: language && fileNameOf(context.url) }, context.url),
      forms: () => ({ links: [], images: [], text: () => text, html: () => asCode().html() }),
      extractor: 'passthrough',
      limitations: language ? [] : ['Plain text has no structure, so headings, lists and links are not marked.'],
    };
  };
  const addresses = (): string[] => text.match(/https?:\/\/[^\s<>"()]*[^\s<>"().,;:!?']/g) ?? [];
  return { noindex: false, outlinks: () => (language ? [] : followable(addresses(), context.url.href)), content };
}

/** Line endings as a Markdown parser reads them, and no NUL, which many stores reject. */
export function normalizeText(utf8: Buffer): string {
  return utf8.toString().replace(/\r\n?/g, '\n').replaceAll('\0', '');
}

/** Words in angle brackets would vanish, or run, as HTML. Indented and quoted code shows them as they are. */
function escapeTags(text: string): string {
  if (!text.includes('<')) return text;
  let mayBeCode = true;
  const lines = text.split('\n').map((line) => {
    // An indented line is code unless it continues a paragraph.
    mayBeCode = line.trim() === '' || (mayBeCode && /^(?: {4}|\t)/.test(line));
    return mayBeCode ? line : line.replace(CODE_OR_TAG, (match) => (match === '<' ? '\\<' : match));
  });
  return lines.join('\n');
}

function fileNameOf({ pathname }: URL): string {
  return unescapePercents(pathname.slice(pathname.lastIndexOf('/') + 1));
}
