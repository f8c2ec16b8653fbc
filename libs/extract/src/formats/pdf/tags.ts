import { shareOf, splitWhere } from '../grouping.js';
import type { Flow, Table } from './blocks.js';
import { type Line, linesOf } from './lines.js';
import { boxAround, overlapAcross, overlapDown, type PdfPage, type Tag, type TextRun } from './page.js';

/** Elements that are part of a line. */
const INLINE = /^(?:Span|Link|Lbl|Em|Strong|Quote|Code|Reference|Annot|Formula|Sub|Ruby|RB|RT|RP)$/;

/** How an item does not start, unless it began on the page before, or has a label that Markdown lacks, such as `b)`. */
const CONTINUED = /^[\p{Ll}(]/u;

/** Browsers wrap each piece of text in a `NonStruct`, and boxes too. */
function isInline({ role, children = [] }: Tag): boolean {
  return !role || INLINE.test(role) || (role === 'NonStruct' && children.every((child) => !child.role));
}

/** A page's elements in the order of its tags, unless those leave out some of its text. */
export function flowsByTags(page: PdfPage): Flow[] | undefined {
  if (!page.tags) return undefined;
  const marked = new Map<string | undefined, TextRun[]>();
  for (const run of page.runs) marked.get(run.mark)?.push(run) ?? marked.set(run.mark, [run]);
  const runsOf = (tag: Tag): TextRun[] => (tag.id ? (marked.get(tag.id) ?? []) : (tag.children ?? []).flatMap(runsOf));
  const tagged = new Set(runsOf(page.tags));
  const untagged = page.runs.filter((run) => !tagged.has(run) && !run.isArtifact);
  if (shareOf(page.runs, (run) => tagged.has(run)) < 0.8) return undefined;

  const flowsOf = (tag: Tag, lead: TextRun[] = []): Flow[] => {
    const level = /^(?:H([1-6])?|Title)$/.exec(tag.role ?? '');
    if (level) return [{ kind: 'lines', lines: linesInOrder(runsOf(tag)), headingLevel: Number(level[1] ?? 1) }];
    const table = tag.role === 'Table' && tableOf(tag, runsOf, page.number);
    if (table) return [...findAll(tag, /^Caption$/).flatMap((caption) => flowsOf(caption)), table];
    const flows: Flow[] = [];
    let runs = lead;
    const flush = (): void => {
      flows.push({ kind: 'lines', lines: linesInOrder(runs) });
      runs = [];
    };
    for (const child of tag.children ?? []) {
      if (isInline(child)) runs = runs.concat(runsOf(child));
      else {
        // An item's label is outside the paragraph that it starts.
        if (tag.role !== 'LI' && tag.role !== 'LBody') flush();
        for (const flow of flowsOf(child, runs)) flows.push(flow);
        runs = [];
      }
    }
    flush();
    // A bullet may be a drawing, and so not in the text.
    const first = flows.find((flow) => flow.kind === 'table' || flow.lines.length > 0);
    if (tag.role === 'LI' && first?.kind === 'lines' && !CONTINUED.test(first.lines[0].text)) first.startsItem = true;
    return flows;
  };
  return [...flowsOf(page.tags), { kind: 'lines', lines: linesOf(untagged) }];
}

/** Some programs tag a table that has no header as so many paragraphs. `tables` are those that the page's layout shows. */
export function withUntaggedTables(flows: Flow[], tables: Table[]): Flow[] {
  const lengthOf = (lines: Line[]): number => lines.reduce((sum, { text }) => sum + text.replace(/\s/g, '').length, 0);
  return tables.reduce((all, table) => {
    const isInside = (line: Line): boolean => overlapAcross(line, table) > 0 && overlapDown(line, table) > 0;
    const parts = all.filter(
      (flow) => flow.kind === 'lines' && flow.lines.length > 0 && !flow.headingLevel && flow.lines.every(isInside),
    );
    const cells = table.rows.flat().filter((cell) => cell.length > 0);
    const lines = parts.flatMap((flow) => (flow.kind === 'lines' ? flow.lines : []));
    if (parts.length < cells.length || lengthOf(lines) !== lengthOf(cells.flat())) return all;
    return all.flatMap((flow) => (flow === parts[0] ? table : parts.includes(flow) ? [] : flow));
  }, flows);
}

/** An element may go on at the top of the next column. */
function linesInOrder(runs: TextRun[]): Line[] {
  return splitWhere(runs, (run, previous) => run.bottom < previous.top - run.size && run.left > previous.left).flatMap(
    linesOf,
  );
}

function findAll(tag: Tag, role: RegExp): Tag[] {
  return (tag.children ?? []).flatMap((child) => (role.test(child.role ?? '') ? [child] : findAll(child, role)));
}

/** A page's tags have no empty cells and no spans, so the cells of a short row are placed under those of the full ones. */
function tableOf(tag: Tag, runsOf: (tag: Tag) => TextRun[], page: number): Table | undefined {
  const found = findAll(tag, /^TR$/)
    .map((row) => findAll(row, /^T[HD]$/).map((cell) => linesOf(runsOf(cell))))
    .filter((row) => row.some((cell) => cell.length > 0));
  const width = found.reduce((most, row) => Math.max(most, row.length), 0);
  const inCells = found.flat(2).reduce((count, line) => count + line.runs.length, 0);
  if (width < 2 || inCells < runsOf(tag).length - findAll(tag, /^Caption$/).flatMap(runsOf).length) return undefined;
  const full = found.filter((row) => row.length === width);
  const columns = full[0].map((_, column) => boxAround(full.flatMap((row) => row[column])));
  const rows = found.map((row) => {
    if (row.length === width) return row;
    const placed = columns.map((): Line[] => []);
    for (const cell of row) {
      const overlaps = columns.map((column) => overlapAcross(column, boxAround(cell)));
      placed[overlaps.indexOf(Math.max(...overlaps))].push(...cell);
    }
    return placed;
  });
  return { kind: 'table', ...boxAround(found.flat(2)), rows, page };
}
