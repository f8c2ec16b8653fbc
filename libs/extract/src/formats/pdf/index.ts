import { escapeUTF8 } from 'entities';
import { ExtractError } from '../../errors.js';
import type { Limits } from '../../limits.js';
import { tally } from '../grouping.js';
import type { Transcript } from '../transcript.js';
import type { PageItem } from './blocks.js';
import { htmlOf, hyphenatedWords } from './html.js';
import { blocksOf } from './layout.js';
import { readPdfFile } from './read-file.js';

export async function transcribe(bytes: Uint8Array, limits: Limits): Promise<Transcript> {
  const { pages, bookmarks, info, urls } = await readPdfFile(bytes, limits);
  const blank = pages.filter(({ runs, slanted }) => runs.length === 0 && !slanted).length;
  if (blank === pages.length) {
    throw new ExtractError('no-content', 'The PDF has no text layer; it needs OCR, which pagemill does not do');
  }
  const blocks = pages.map((): PageItem[] => []);
  for (const block of blocksOf(pages, bookmarks)) blocks[block.page - 1].push(block);
  const words = hyphenatedWords(pages.flatMap(({ runs }) => runs.map(({ text }) => text)));
  // Slanted text that recurs is a watermark.
  const slants = tally(pages.map(({ slanted }) => slanted));
  const limitations = ['Only the text layer was read: images are left out, and structure is inferred from the layout.'];
  if (blank > 0) limitations.push(`No text layer on ${blank} of ${pages.length} pages.`);
  return {
    parts: pages.map(({ number, slanted }, at) => ({
      page: number,
      html: htmlOf(blocks[at], words) + (slants.get(slanted) === 1 ? `<p>${escapeUTF8(slanted)}</p>` : ''),
    })),
    properties: {
      title: info.Title,
      author: info.Author,
      date: info.CreationDate,
      description: info.Subject,
      language: info.Language,
    },
    urls,
    limitations,
  };
}
