import type * as PdfJs from 'unpdf/pdfjs';
import { commonest } from '../grouping.js';
import { byBaseline, CJK, splitAtGaps } from './lines.js';
import type { Font, PdfPage, TextRun } from './page.js';
import { rulesOf } from './rules.js';

type TextContent = Awaited<ReturnType<PdfJs.PDFPageProxy['getTextContent']>>;
type Item = Extract<TextContent['items'][number], { str: string }>;

interface Text extends Pick<TextRun, 'text' | 'mark' | 'isArtifact'> {
  item: Item;
  /** In degrees, anticlockwise. */
  angle: number;
}

/** Fonts tell their style in their names. The short ones are TeX's. */
const BOLD = /bold|black|heavy|demi|-medi|-bd|\b(?:cm|sf|ec)\w*?b(?:x\w*?)?\d|w[6-9]\b/i;
const ITALIC = /ital|obli|-it\b|\b(?:cm|sf|ec)\w*?(?:ti|sl)\d/i;
const MONOSPACE = /mono(?!type)|monl|courier|consol|menlo|typewriter|tt\d|xtt/i;

/** Reads one page. `fonts` holds those of earlier pages. */
export async function readPdfPage(
  page: PdfJs.PDFPageProxy,
  fonts: Map<string, Font>,
  pdfjs: typeof PdfJs,
): Promise<PdfPage> {
  const { items, styles } = await page.getTextContent({ includeMarkedContent: true });
  const texts = textsOf(items);
  const rotation = commonest(texts, ({ angle }) => (Math.round(angle / 90) * 90) % 360) ?? 0;
  const view = page.getViewport({ scale: 1, rotation });
  const isUpright = ({ angle }: Text): boolean => Math.abs(((angle - rotation + 540) % 360) - 180) < 10;

  // Running a page's drawing costs as much again as its text, so it is done only for a new font or a likely table.
  let drawing: ReturnType<typeof page.getOperatorList> | undefined;
  const draw = () => (drawing ??= page.getOperatorList({ annotationMode: pdfjs.AnnotationMode.DISABLE }));
  for (const [id, { fontFamily }] of Object.entries(styles)) {
    if (fonts.has(id)) continue;
    await draw();
    const name: string = (page.commonObjs.has(id) && page.commonObjs.get(id)?.name) || '';
    // All Chinese and Japanese glyphs are equally wide.
    const isFixed = fontFamily === 'monospace' && !texts.some(({ item }) => item.fontName === id && CJK.test(item.str));
    fonts.set(id, { bold: BOLD.test(name), italic: ITALIC.test(name), monospace: isFixed || MONOSPACE.test(name) });
  }

  const runs = texts.filter(isUpright).map(({ item, text, mark, isArtifact }): TextRun => {
    const [, , c, d, x, y] = item.transform;
    const [left, baseline] = view.convertToViewportPoint(x, y);
    const size = Math.round(Math.hypot(c, d) * 10) / 10 || 1;
    const right = left + Math.abs(item.dir === 'ttb' ? item.height : item.width);
    const font = fonts.get(item.fontName) as Font;
    return {
      text,
      left,
      right,
      top: baseline - size * 0.8,
      bottom: baseline + size * 0.2,
      baseline,
      size,
      font,
      mark,
      isArtifact,
    };
  });
  const tags = runs.some(({ mark }) => mark) ? await page.getStructTree().catch(() => undefined) : undefined;
  return {
    number: page.pageNumber,
    height: view.height,
    runs,
    slanted: texts.flatMap((text) => (isUpright(text) ? [] : text.text)).join(' '),
    rules: drawing || mayHaveTable(runs) ? rulesOf(await draw(), view.transform, pdfjs) : [],
    tags: tags ?? undefined,
  };
}

/** Whether some line has cells. The first and last may be running headers, and a bullet or a section's number is none. */
function mayHaveTable(runs: TextRun[]): boolean {
  return byBaseline(runs)
    .slice(1, -1)
    .some((row) => splitAtGaps(row, 0.6).length > (row[0].text.length === 1 || /^[\d.]+$/.test(row[0].text) ? 2 : 1));
}

function textsOf(items: TextContent['items']): Text[] {
  const texts: Text[] = [];
  const open: Pick<TextRun, 'mark' | 'isArtifact'>[] = [];
  for (const item of items) {
    if ('str' in item) {
      const text = item.str.trim();
      const angle = (Math.atan2(item.transform[1], item.transform[0]) * 180) / Math.PI;
      // Vertical writing is read as a page that lies on its side.
      if (text) texts.push({ item, text, angle: (angle + (item.dir === 'ttb' ? 630 : 360)) % 360, ...open.at(-1) });
    } else if (item.type === 'endMarkedContent') open.pop();
    else {
      const outer = open.at(-1);
      open.push({
        mark: item.id ?? outer?.mark,
        isArtifact: outer?.isArtifact || ('tag' in item && item.tag === 'Artifact'),
      });
    }
  }
  return texts;
}
