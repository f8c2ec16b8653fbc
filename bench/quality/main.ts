/** Prints pagemill's cross-validated accuracy beside its peers', all by one scorer. */
import { heldOutManuals, loadManual } from '../manuals.js';
import { loadPages } from '../pages.js';
import { passagesOf, scoreManualPage } from './manual-score.js';
import { scoreMetadata } from './metadata.js';
import { crossValidate, type Output, outputOf } from './own.js';
import { outputsOf, peers } from './peers.js';
import { mean, scoreContent } from './scores.js';

const pages = loadPages();
const isMultilingual = (_: unknown, index: number): boolean => pages[index].set === 'multilingual';

const pagesPerManual = 40;
const manualPages = heldOutManuals
  .flatMap((manual) => loadManual(manual, pagesPerManual))
  .map((page) => ({ ...page, passages: passagesOf(page) }))
  .filter(({ passages }) => passages.some(({ role }) => role === 'content'));

/** The share of pages that are right, over all the held-out manuals and in each. */
function scoreManuals(outputs: Output[]): Record<string, number> {
  const rights = manualPages.map(({ passages }, at) => +scoreManualPage(passages, outputs[at].text).isRight);
  const each = heldOutManuals.map((manual) => [
    `  ${manual.generator}`,
    mean(rights.filter((_, at) => manualPages[at].manual === manual)),
  ]);
  return { [`manuals (${rights.length})`]: mean(rights), ...Object.fromEntries(each) };
}

function scoresOf(outputs: Output[], ofManuals: Output[]): Record<string, number> {
  const content = scoreContent(
    pages,
    outputs.map(({ text }) => text),
  );
  const metadata = scoreMetadata(pages.filter(isMultilingual), outputs.filter(isMultilingual)).mean;
  return { ...content, metadata, ...scoreManuals(ofManuals) };
}

const columns = new Map([['pagemill', scoresOf(crossValidate(pages), manualPages.map(outputOf))]]);
for (const peer of peers)
  columns.set(peer.name, scoresOf(await outputsOf(peer, pages), await outputsOf(peer, manualPages)));

const line = (label: string, cells: string[]): string =>
  label.padEnd(20) + cells.map((cell) => cell.padStart(13)).join('');
console.log(line('', [...columns.keys()]));
for (const score of Object.keys(columns.get('pagemill') ?? {})) {
  console.log(
    line(
      score,
      [...columns.values()].map((scores) => scores[score].toFixed(3)),
    ),
  );
}
