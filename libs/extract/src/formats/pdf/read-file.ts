import { fileURLToPath } from 'node:url';
import { getDocumentProxy, getResolvedPDFJS } from 'unpdf';
import type * as PdfJs from 'unpdf/pdfjs';
import { ExtractError } from '../../errors.js';
import type { Limits } from '../../limits.js';
import { prepareGlobals } from './globals.js';
import type { Bookmark, Font, PdfPage } from './page.js';
import { readPdfPage } from './read-page.js';

export interface PdfFile {
  pages: PdfPage[];
  bookmarks: Bookmark[];
  info: Record<string, unknown>;
  /** Where its link annotations lead. */
  urls: string[];
}

const MOST_RUNS = 1_000_000;
/** The maps of the predefined CJK encodings. The build copies them from pdf.js to beside the bundle. */
const CHARACTER_MAPS = import.meta.url.endsWith('.ts') ? '../../../../../node_modules/pdfjs-dist/cmaps/' : './cmaps/';

prepareGlobals();
const pdfjs = (await getResolvedPDFJS()) as typeof PdfJs;

export async function readPdfFile(data: Uint8Array, { maxOutputBytes }: Limits): Promise<PdfFile> {
  const pdf = await getDocumentProxy(data, {
    verbosity: 0,
    isEvalSupported: false,
    useSystemFonts: false,
    disableFontFace: true,
    // No image is decoded.
    maxImageSize: 0,
    cMapUrl: `${fileURLToPath(new URL(CHARACTER_MAPS, import.meta.url))}/`,
    cMapPacked: true,
  }).catch((error) => {
    throw error?.name === 'PasswordException'
      ? new ExtractError('unsupported-content', 'The PDF is locked with a password')
      : error;
  });
  try {
    const { info } = await pdf.getMetadata().catch(() => ({ info: {} }));
    const file: PdfFile = { pages: [], bookmarks: await bookmarksOf(pdf), info: { ...info }, urls: [] };
    const fonts = new Map<string, Font>();
    let [runs, characters] = [0, 0];
    for (let number = 1; number <= pdf.numPages; number++) {
      const source = await pdf.getPage(number);
      const page = await readPdfPage(source, fonts, pdfjs);
      runs += page.runs.length;
      characters += page.runs.reduce((sum, { text }) => sum + text.length, page.slanted.length);
      if (characters > maxOutputBytes || runs > MOST_RUNS) {
        throw new ExtractError(
          'output-limit',
          `The PDF's text is over the limit of ${maxOutputBytes} bytes or ${MOST_RUNS} pieces`,
        );
      }
      file.pages.push(page);
      for (const { url } of await source.getAnnotations().catch(() => [])) if (url) file.urls.push(url);
      source.cleanup();
    }
    return file;
  } finally {
    await pdf.loadingTask.destroy();
  }
}

/** An entry that leads nowhere is left out. */
async function bookmarksOf(pdf: PdfJs.PDFDocumentProxy): Promise<Bookmark[]> {
  const bookmarks: Bookmark[] = [];
  const pageOf = async (destination: string | unknown[] | null): Promise<number> => {
    const [page] = (typeof destination === 'string' ? await pdf.getDestination(destination) : destination) ?? [];
    return (typeof page === 'number' ? page : await pdf.getPageIndex(page)) + 1;
  };
  const add = async (entries: Awaited<ReturnType<typeof pdf.getOutline>> | null, level: number): Promise<void> => {
    for (const { title, dest, items } of entries ?? []) {
      const page = await pageOf(dest).catch(() => undefined);
      if (page) bookmarks.push({ title, level, page });
      await add(items, level + 1);
    }
  };
  await add(await pdf.getOutline().catch(() => null), 1);
  return bookmarks;
}
