import { text } from 'node:stream/consumers';
import { descendants, type OfficePackage, relationshipsPart, type XmlElement } from '@pagemill/office';
import JSZip from 'jszip';
import mammoth from 'mammoth';
import type { Transcript } from '../transcript.js';
import { transcribePackage } from './package.js';
import { numbering, valueAt } from './word-numbering.js';
import { asShown, headingLevel, restartLists, type Styles } from './word-text.js';

/** Beyond mammoth's own: the styles of Word, LibreOffice and pandoc for titles, quotes and code. */
const STYLE_MAP = [
  "p[style-name='Title'] => h1:fresh",
  ...['Quote', 'Intense Quote', 'Quotations', 'Block Text'].map(
    (name) => `p[style-name='${name}'] => blockquote > p:fresh`,
  ),
  ...['HTML Preformatted', 'Preformatted Text', 'Source Code', 'Code'].map(
    (name) => `p[style-name='${name}'] => pre:separator('\\n')`,
  ),
  ...['HTML Code', 'Source Text', 'Verbatim Char'].map((name) => `r[style-name='${name}'] => code`),
  "r[style-name='Strong Emphasis'] => strong",
  "r[style-name='Emphasis'] => em",
];

interface DocumentNode {
  type: string;
  children?: DocumentNode[];
  isHeader?: boolean;
}

export function transcribe(bytes: Uint8Array): Promise<Transcript> {
  return transcribePackage(bytes, async (file) => {
    const main = (await file.findRelated('', 'officeDocument')) ?? '';
    const sheet = await file.readRelated(main, 'styles');
    const styles: Styles = new Map(descendants(sheet, 'style').map((style) => [style.attributes['w:styleId'], style]));
    const { value } = await mammoth.convertToHtml(
      { buffer: await repack(file, main, sheet, styles) },
      { styleMap: [...STYLE_MAP, ...outlineStyles(styles)], transformDocument: simplify },
    );
    const html = restartLists(value);
    const limitations = ['Images, charts, comments, headers and footers are left out.'];
    return { parts: [{ html }], limitations };
  });
}

/** Drops images. A table's first row is its header, though few authors mark it as one. */
function simplify(node: DocumentNode): DocumentNode {
  const children = node.children?.filter(({ type }) => type !== 'image').map(simplify);
  if (node.type === 'table' && children && children.length > 1) children[0].isHeader = true;
  return Object.assign(node, children && { children });
}

/** mammoth unpacks without limit, so it is given only parts that were unpacked here, and not compressed again. */
async function repack(
  file: OfficePackage,
  main: string,
  sheet: XmlElement | undefined,
  styles: Styles,
): Promise<Buffer> {
  const zip = new JSZip();
  const rules = await file.readRelated(main, 'numbering');
  const related = [...(await file.relationships(main)).values()];
  const partsOf = (...types: string[]): string[] =>
    related.filter(({ type, target }) => types.includes(type) && file.has(target)).map(({ target }) => target);
  const texts = [main, ...partsOf('footnotes', 'endnotes')];
  for (const part of texts) zip.file(part, asShown(await file.read(part), styles, numbering(rules)));
  if (sheet) zip.file(partsOf('styles')[0], asShown(sheet, styles, numbering(rules)));
  for (const part of ['[Content_Types].xml', ...['', ...texts].map(relationshipsPart), ...partsOf('numbering')]) {
    if (file.has(part)) zip.file(part, await text(await file.unpack(part)));
  }
  return zip.generateAsync({ type: 'nodebuffer' });
}

/** A style of any name is a heading if it has a level in the outline. */
function outlineStyles(styles: Styles): string[] {
  return [...styles.values()].flatMap((style) => {
    const name = valueAt(style, 'name')?.replace(/['\\]/g, '\\$&');
    const level = headingLevel(style, styles);
    return name && level ? `p[style-name='${name}'] => h${level}:fresh` : [];
  });
}
