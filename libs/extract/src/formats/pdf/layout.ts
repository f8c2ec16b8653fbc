import { commonest, shareOf, tally } from '../grouping.js';
import { withAlignedTables } from './aligned-tables.js';
import { type Body, type Flow, type PageItem, SENTENCE_END } from './blocks.js';
import { flowsByPlace } from './columns.js';
import { joinContinuations } from './continuations.js';
import { markHeadings } from './headings.js';
import { type Line, linesOf } from './lines.js';
import type { Bookmark, PdfPage } from './page.js';
import { paragraphsOf } from './paragraphs.js';
import { ruledTables } from './ruled-tables.js';
import { runningRuns } from './running.js';
import { flowsByTags, withUntaggedTables } from './tags.js';

/** A PDF's blocks in reading order. That comes from its tags or its geometry, never from the order of drawing. */
export function blocksOf(pages: PdfPage[], bookmarks: Bookmark[]): PageItem[] {
  const lines = pages.map(({ runs }) => linesOf(runs));
  const body = bodyOf(lines.flat());
  const running = runningRuns(pages, lines, body);
  const content = pages.map((page) => ({ ...page, runs: page.runs.filter((run) => !running.has(run)) }));
  const blocks = content.flatMap((page) =>
    flowsOf(page, body).flatMap((flow): PageItem[] => {
      if (flow.kind === 'table') return [flow];
      if (flow.lines.length === 0) return [];
      const { lines, headingLevel: level } = flow;
      if (level) return [{ kind: 'heading', level, lines, page: page.number }];
      const paragraphs = paragraphsOf(lines, page.number, body);
      if (flow.startsItem) paragraphs[0].kind = 'item';
      return paragraphs;
    }),
  );
  return joinContinuations(markHeadings(blocks, bookmarks, body), body);
}

function flowsOf(page: PdfPage, body: Body): Flow[] {
  const { tables, rest } = ruledTables(page);
  const byPlace = flowsByPlace(rest, tables, body).flatMap((flow) =>
    flow.kind === 'table' ? flow : withAlignedTables(flow.lines, page, body),
  );
  const byTags = flowsByTags(page);
  return byTags
    ? withUntaggedTables(
        byTags,
        byPlace.filter((flow) => flow.kind === 'table'),
      )
    : byPlace;
}

function bodyOf(lines: Line[]): Body {
  const monospace = shareOf(lines, (line) => line.monospace) > 0.9;
  const prose = lines.filter((line) => monospace || !line.monospace);
  const size = commonest(prose, (line) => line.size);
  // Measured under lines that wrap, at the same margin: tables, lists and neighbouring columns have other distances.
  const drops = prose.flatMap((line, at) => {
    const above = prose.slice(Math.max(0, at - 2), at).findLast(({ left }) => Math.abs(left - line.left) < size * 3);
    const drop = above && !SENTENCE_END.test(above.text) ? (line.baseline - above.baseline) / size : 0;
    const wraps = line.size === size && /^[\p{Ll}\p{Lo}]/u.test(line.text) && drop > 0.9 && drop < 2.6;
    return wraps ? Math.round(drop * 20) / 20 : [];
  });
  const [usual] = [...tally(drops)].sort((a, b) => b[1] - a[1]);
  return { size, monospace, leading: usual?.[0] ?? 1.2 };
}
