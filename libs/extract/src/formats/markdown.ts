import { Deadline } from '../deadline.js';
import { ExtractError } from '../errors.js';
import { load } from '../lazy.js';
import { checkOutputSize } from '../limits.js';
import { splitFrontmatter } from '../metadata/frontmatter.js';
import { readHead } from '../metadata/head.js';
import { completeMetadata } from '../metadata/index.js';
import { cleanValue } from '../metadata/values.js';
import { once } from '../once.js';
import { outlinksOf } from '../outlinks.js';
import type { Content, Opened, ReadContext } from './reader.js';
import { normalizeText } from './text.js';
import { renderWhole, withPage } from './views.js';

const TITLE_SEARCH_LENGTH = 4096;
const parser = once(() => new (load('markdown-it'))({ html: true, linkify: true }));

/** Markdown is kept as it is, less its frontmatter. It is parsed only if its links or another form are asked for. */
export function openMarkdown(utf8: Buffer, context: ReadContext): Opened {
  const { fields, noindex, body } = splitFrontmatter(normalizeText(utf8), context.deadline);
  const markdown = body.replace(/^\s*\n/, '');
  const html = once((): string => {
    const markdownIt = parser();
    return new Deadline(context.limits).enforce(() => markdownIt.render(markdown));
  });
  const content = (): Content => {
    if (markdown.trim() === '') throw new ExtractError('no-content', 'The page is empty');
    return {
      forms: once(() => renderWhole(html(), context)),
      markdown: checkOutputSize(markdown, context.limits),
      metadata: completeMetadata({ ...fields, title: fields.title ?? firstHeading(markdown) }, context.url),
      extractor: 'passthrough',
      limitations: ['The Markdown is as the source gave it, with any raw HTML and relative links.'],
    };
  };
  const outlinks = (): string[] => withPage(html(), (page) => outlinksOf(page, readHead(page, context.url)))();
  return { noindex, outlinks, content };
}

export function firstHeading(markdown: string): string | undefined {
  const opening = markdown.slice(0, TITLE_SEARCH_LENGTH).replace(/^(```|~~~)[\s\S]*?(?:^\1|$(?![\s\S]))/gm, '');
  const heading =
    /^# +(.+)$|^(\S.*)\n=+ *$|<h1\b[^<>]*>([\s\S]*?)<\/h1>/m.exec(opening) ?? /^#{2,6} +(.+)$/m.exec(opening);
  return cleanValue(
    (heading?.[1] ?? heading?.[2] ?? heading?.[3])
      ?.replace(/ #+ *$| \{#[\w-]+\}$|!\[[^[\]]*\](?:\([^()]*\)|\[[^[\]]*\])|<img\b[^<>]*>/g, '')
      .replace(/\[([^[\]]*)\](?:\([^()]*\)|\[[^[\]]*\])/g, '$1')
      .replace(/\\([!-/:-@[-`{-~])|`([^`]+)`|(?<!\w)(\*\*?|__?)(\S.*?)\3(?!\w)/g, '$1$2$4'),
  );
}
