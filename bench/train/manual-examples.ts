import { hashOf } from '../../libs/extract/src/scan/hash.js';
import type { Page } from '../../libs/extract/src/scan/page.js';
import { scan } from '../../libs/extract/src/scan/scan.js';
import { Arena } from '../../libs/extract/src/select/arena.js';
import { Outline } from '../../libs/extract/src/select/outline.js';
import { shownFlags } from '../../libs/extract/src/select/shown.js';
import { compileSelector } from '../../libs/extract/src/selector.js';
import { loadManual, type ManualPage, tuningManuals } from '../manuals.js';
import type { Example } from './examples.js';

const pagesPerManual = 10;
const maxPageBytes = 150_000;

/** Pages of the tuning manuals, labelled by their generators' marks. A generator counts as one site. */
export function manualExamples(): Example[] {
  return tuningManuals
    .flatMap((manual) => loadManual(manual, pagesPerManual))
    .filter(({ html }) => html.length < maxPageBytes)
    .map(exampleOfManual);
}

function exampleOfManual({ manual, url, html }: ManualPage): Example {
  const page = scan(Buffer.from(html));
  const outline = new Outline(page, shownFlags(page), url, new Arena());
  const [content, navigation, optional] = [manual.content, manual.navigation, manual.optional].map((selector) =>
    nodesWithin(page, selector),
  );
  const { blocks } = outline;
  const targets = Float32Array.from(blocks, ({ owner }) => content[owner] & ~navigation[owner]);
  const all = blocks.reduce((sum, { words }) => sum + words, 0);
  const weights = Float32Array.from(blocks, ({ owner, words }) => (optional[owner] ? 0 : (words + 2) / (all + 150)));
  return { type: 'documentation', site: hashOf(manual.generator) >>> 8, outline, targets, weights };
}

/** By node, 1 inside an element that matches. */
function nodesWithin(page: Page, selector: string | undefined): Uint8Array {
  const within = new Uint8Array(page.size);
  for (const node of selector ? compileSelector(selector)(page) : []) within.fill(1, node, page.end(node));
  return within;
}
