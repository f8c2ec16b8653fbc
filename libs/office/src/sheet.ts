import { OfficeLimitError } from './errors.js';
import type { ShowNumber } from './number-formats.js';
import type { OfficePackage } from './package.js';
import { descendants, findPath, relationshipId, textOf, type XmlElement } from './xml.js';

export interface Cell {
  /** From 0. */
  column: number;
  /** As it is shown. */
  text: string;
  isNumber: boolean;
  link: string | undefined;
}

export interface Row {
  /** From 1. */
  number: number;
  hidden: boolean;
  /** Only those with text. */
  cells: Cell[];
}

export interface Sheet {
  name: string;
  /** Only those with text. */
  rows: Row[];
  /** The first and last of each range. */
  hiddenColumns: [number, number][];
  /** The notes on its cells, each with a place such as `B2`. */
  notes: { place: string; text: string }[];
}

/** What the sheets of a workbook share. */
export interface Shared {
  strings: string[];
  showNumber: ShowNumber;
  cellsRead: number;
}

const MOST_CELLS = 5_000_000;

export function checkCellCount(cells: number): void {
  if (cells > MOST_CELLS) throw new OfficeLimitError(`has more than ${MOST_CELLS} cells`);
}

export const isTrue = (value: string | undefined): boolean => value === '1' || value === 'true';

/** A workbook writes control characters as `_x000D_`. */
export function stringOf(element: XmlElement | undefined): string {
  return textOf(element).replace(/_x([\da-f]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
}

export async function readSheet(file: OfficePackage, part: string, name: string, shared: Shared): Promise<Sheet> {
  const rows: Row[] = [];
  let number = 0;
  const sheet = await file.read(part, ({ name: tag, attributes, children }) => {
    if (tag !== 'row') return false;
    number = Number(attributes.r) || number + 1;
    const cells = cellsOf(children, shared);
    shared.cellsRead += cells.length;
    checkCellCount(shared.cellsRead);
    if (cells.length > 0) rows.push({ number, hidden: isTrue(attributes.hidden), cells });
    return true;
  });

  const related = await file.relationships(part);
  const links = descendants(sheet, 'hyperlink');
  const byNumber = new Map(links.length > 0 ? rows.map((row) => [row.number, row]) : []);
  for (const link of links) {
    const { ref = '', location } = link.attributes;
    const target = related.get(relationshipId(link))?.target;
    const cell = byNumber.get(Number(/\d+/.exec(ref)?.[0]))?.cells.find(({ column }) => column === columnOf(ref));
    if (cell && target) cell.link = location ? `${target}#${location}` : target;
  }
  const hiddenColumns = descendants(sheet, 'col')
    .filter(({ attributes }) => isTrue(attributes.hidden))
    .map(({ attributes: { min, max } }): [number, number] => [Number(min) - 1, Number(max) - 1]);
  const notes = descendants(await file.readRelated(part, 'comments'), 'comment').map((note) => ({
    place: note.attributes.ref ?? '',
    text: stringOf(findPath(note, 'text')),
  }));
  return { name, rows, hiddenColumns, notes };
}

function cellsOf(elements: XmlElement[], shared: Shared): Cell[] {
  const cells: Cell[] = [];
  let column = -1;
  for (const element of elements) {
    const { r: place, t: type = 'n' } = element.attributes;
    column = place ? columnOf(place) : column + 1;
    const link = /^HYPERLINK\("([^"]+)"\s*[,;)]/i.exec(findPath(element, 'f')?.text ?? '')?.[1];
    const text = shownText(element, type, shared) || link;
    if (text?.trim()) cells.push({ column, text, isNumber: type === 'n', link });
  }
  return cells;
}

/** A formula shows the result that was saved with it. */
function shownText(cell: XmlElement, type: string, { strings, showNumber }: Shared): string | undefined {
  if (type === 'inlineStr') return stringOf(findPath(cell, 'is'));
  const value = findPath(cell, 'v')?.text;
  if (!value) return undefined;
  if (type === 's') return strings[Number(value)];
  if (type === 'b') return isTrue(value) ? 'TRUE' : 'FALSE';
  return type === 'n' && Number.isFinite(Number(value))
    ? showNumber(Number(value), Number(cell.attributes.s ?? 0))
    : value;
}

function columnOf(place: string): number {
  let column = 0;
  for (let at = 0; at < 3 && place[at] >= 'A'; at++) column = column * 26 + (place.charCodeAt(at) & 31);
  return column - 1;
}
