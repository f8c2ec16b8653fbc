import { descendants, findPath, type OfficePackage, relationshipId, textOf, type XmlElement } from '@pagemill/office';
import { escapeUTF8 } from 'entities';
import type { Transcript } from '../transcript.js';
import { transcribePackage } from './package.js';
import { paragraphsOf, type Relationships } from './slide-text.js';

/** What a slide's placeholders inherit from. */
interface Layout {
  shapes: XmlElement[];
  bodyStyle: XmlElement | undefined;
}

const TITLES = ['title', 'ctrTitle'];
const RUNNING = ['dt', 'ftr', 'hdr', 'sldNum', 'sldImg'];

export function transcribe(bytes: Uint8Array): Promise<Transcript> {
  return transcribePackage(bytes, async (file) => {
    const part = (await file.findRelated('', 'officeDocument')) ?? '';
    const related = await file.relationships(part);
    const slides = findPath(await file.read(part), 'sldIdLst')?.children ?? [];
    const layouts = new Map<string, Layout>();
    const parts: Transcript['parts'] = [];
    for (const [at, slide] of slides.entries()) {
      parts.push({
        page: at + 1,
        html: await slideOf(file, related.get(relationshipId(slide))?.target ?? '', at + 1, layouts),
      });
    }
    return { parts, limitations: ['Images, charts and hidden slides are left out.'] };
  });
}

/** Its title, its other shapes in the order in which a screen reader gives them, and the speaker's notes. */
async function slideOf(
  file: OfficePackage,
  part: string,
  number: number,
  layouts: Map<string, Layout>,
): Promise<string> {
  const slide = await file.read(part);
  if (/^(?:0|false)$/.test(slide.attributes.show ?? '')) return '';
  const links = await file.relationships(part);
  const layoutPart = (await file.findRelated(part, 'slideLayout')) ?? '';
  const layout = layouts.get(layoutPart) ?? (await readLayout(file, part, layoutPart));
  layouts.set(layoutPart, layout);

  const shapes = shapesOf(slide);
  const title = shapes.find((shape) => TITLES.includes(placeholderOf(shape)?.type ?? ''));
  let html = '';
  for (const shape of shapes.filter((other) => other !== title)) {
    const diagram = links.get(descendants(shape, 'relIds')[0]?.attributes['r:dm']);
    html += diagram ? diagramOf(await file.read(diagram.target)) : shapeOf(shape, layout, links);
  }
  const notesPart = await file.findRelated(part, 'notesSlide');
  const notesLinks = await file.relationships(notesPart ?? '');
  const notes = shapesOf(await file.readRelated(part, 'notesSlide'))
    .map((shape) => paragraphsOf(findPath(shape, 'txBody'), [], notesLinks))
    .join('');
  if (notes) html += `<blockquote><p>Notes:</p>${notes}</blockquote>`;
  const heading = descendants(title, 'p')
    .flatMap(({ children }) => [...children.map((run) => (run.name === 'br' ? ' ' : textOf(run))), ' '])
    .join('')
    .trim();
  return heading || html ? `<h2>${escapeUTF8(heading || `Slide ${number}`)}</h2>${html}` : '';
}

async function readLayout(file: OfficePackage, slidePart: string, part: string): Promise<Layout> {
  return {
    shapes: shapesOf(await file.readRelated(slidePart, 'slideLayout')),
    bodyStyle: findPath(await file.readRelated(part, 'slideMaster'), 'txStyles', 'bodyStyle'),
  };
}

/** Those that are shown and are not on every slide, out of their groups. */
function shapesOf(parent: XmlElement | undefined): XmlElement[] {
  return (parent?.children ?? []).flatMap((child) => {
    const isHidden = /^(?:1|true)$/.test(findPath(child.children[0], 'cNvPr')?.attributes.hidden ?? '');
    if (isHidden || child.name === 'Fallback' || RUNNING.includes(placeholderOf(child)?.type ?? '')) return [];
    return child.name === 'sp' || child.name === 'graphicFrame' ? [child] : shapesOf(child);
  });
}

function placeholderOf(shape: XmlElement): XmlElement['attributes'] | undefined {
  return findPath(shape, 'nvSpPr', 'nvPr', 'ph')?.attributes;
}

function shapeOf(shape: XmlElement, layout: Layout, links: Relationships): string {
  const [table] = descendants(shape, 'tbl');
  if (table) return tableOf(table, links);
  const placeholder = placeholderOf(shape);
  const inherited = placeholder?.idx
    ? layout.shapes.find((other) => placeholderOf(other)?.idx === placeholder.idx)
    : undefined;
  const isBody = placeholder !== undefined && ['body', 'obj'].includes(placeholder.type ?? 'obj');
  const styles = [findPath(inherited, 'txBody', 'lstStyle'), isBody ? layout.bodyStyle : undefined];
  return paragraphsOf(findPath(shape, 'txBody'), styles, links);
}

function tableOf(table: XmlElement, links: Relationships): string {
  const rows = descendants(table, 'tr').map((row, at) =>
    descendants(row, 'tc')
      .filter(({ attributes: { hMerge, vMerge } }) => !/1|true/.test(`${hMerge}${vMerge}`))
      .map((cell) => {
        const { gridSpan = 1, rowSpan = 1 } = cell.attributes;
        const text = paragraphsOf(findPath(cell, 'txBody'), [], links);
        return `<${at === 0 ? 'th' : 'td'} colspan="${Number(gridSpan)}" rowspan="${Number(rowSpan)}">${text}`;
      }),
  );
  return `<table>${rows.map((cells) => `<tr>${cells.join('')}`).join('')}</table>`;
}

/** SmartArt, as a list of its texts. */
function diagramOf(data: XmlElement): string {
  const texts = descendants(data, 'p').map(textOf).filter(Boolean);
  return `<ul>${texts.map((text) => `<li>${escapeUTF8(text)}</li>`).join('')}</ul>`;
}
