import { ExtractError } from '../errors.js';
import { parseDate } from '../metadata/dates.js';
import { completeMetadata } from '../metadata/index.js';
import { joinNames, namesIn } from '../metadata/names.js';
import { cleanValue, languageTag } from '../metadata/values.js';
import { followable } from '../outlinks.js';
import { type Block, blocksOf } from './pdf-blocks.js';
import { linesOf } from './pdf-lines.js';
import { readPdfText } from './pdf-thread.js';
import type { Content, Opened, ReadContext } from './reader.js';
import { escapeHtml, renderWhole } from './views.js';

/** What programs write as the title when the author gave none. */
const MACHINE_TITLE =
  /^Microsoft \w+ - |\.(?:docx?|pdf|dvi|tex|indd|odt|pptx?|xlsx?|rtf|qxd|html?)$|^(?:about:blank|document\d*|slide 1)$/i;

export async function openPdf(bytes: Buffer, context: ReadContext): Promise<Opened> {
  const { pages, info, urls } = await readPdfText(bytes, context.limits);
  const content = (): Content => {
    const blocks = blocksOf(linesOf(pages));
    if (blocks.length === 0) {
      throw new ExtractError('no-content', 'The PDF has no text layer; it needs OCR, which pagemill does not do');
    }
    const html = blocks.map((block, index) => htmlOf(block, blocks[index - 1], blocks[index + 1])).join('');
    const rendering = renderWhole(html, context);
    const title = cleanValue(info.Title);
    const fields = {
      title:
        title && !MACHINE_TITLE.test(title)
          ? title
          : cleanValue(blocks.slice(0, 10).find(({ tag }) => tag[0] === 'h')?.text),
      author: joinNames(namesIn(cleanValue(info.Author))),
      date: parseDate(cleanValue(info.CreationDate)),
      description: cleanValue(info.Subject),
      language: languageTag(info.Language),
    };
    const limitations = [
      'Only the text layer was read: images are left out, and structure is inferred from the layout.',
    ];
    const blank = pages.filter((runs) => runs.length === 0).length;
    if (blank > 0) limitations.push(`No text layer on ${blank} of ${pages.length} pages.`);
    const links = followable(urls, context.url.href)
      .sort()
      .map((url) => ({ text: url, url }));
    const metadata = completeMetadata(fields, context.url);
    return {
      markdown: rendering.markdown,
      forms: () => ({ links, images: rendering.images, text: () => rendering.text(), html: () => rendering.html() }),
      metadata,
      extractor: 'pdf',
      limitations,
    };
  };
  return { noindex: false, outlinks: () => followable(urls, context.url.href), content };
}

function htmlOf({ tag, text, number }: Block, previous: Block | undefined, next: Block | undefined): string {
  const opens = previous?.tag !== tag;
  const closes = next?.tag !== tag;
  if (tag === 'tr') {
    const cell = opens ? 'th' : 'td';
    const cells = text.split('\t').map((value) => `<${cell}>${escapeHtml(value)}</${cell}>`);
    return `${opens ? '<table>' : ''}<tr>${cells.join('')}</tr>${closes ? '</table>' : ''}`;
  }
  if (tag !== 'ul' && tag !== 'ol') return `<${tag}>${escapeHtml(text)}</${tag}>`;
  // Markdown numbers items itself, so a list that jumps starts afresh.
  const jumps = (from?: number, to?: number): boolean => tag === 'ol' && to !== (from ?? Number.NaN) + 1;
  const start = opens || jumps(previous?.number, number) ? `<${tag} start="${number ?? 1}">` : '';
  return `${start}<li>${escapeHtml(text)}</li>${closes || jumps(number, next?.number) ? `</${tag}>` : ''}`;
}
