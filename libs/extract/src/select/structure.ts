import { isHeading } from '../scan/tags.js';
import { dropLabelledCredits, fillHoles, keepCode, keepLastParagraphs, keepOpening } from './body.js';
import { Choice } from './choice.js';
import { keepWholeDocument } from './document.js';
import { completeKin, completeSeries, keepMainList } from './listing.js';
import type { Prediction } from './model.js';
import { Name } from './names.js';
import { dropManualMenus, dropPagers } from './navigation.js';
import { Count, type Outline } from './outline.js';
import { dropRepeats } from './repeats.js';

/** Structure outranks the model, which judges each block on its own. */
export function chooseBlocks(outline: Outline, prediction: Prediction): Choice {
  const choice = new Choice(outline, prediction);
  completeKin(choice);
  keepWholeDocument(choice);
  completeSeries(choice);
  keepMainList(choice);
  keepCode(choice);
  completeStructures(choice);
  keepLastParagraphs(choice);
  fillHoles(choice);
  keepOpening(choice);
  keepHeadings(choice);
  dropManualMenus(choice);
  dropPagers(choice);
  dropLabelledCredits(choice);
  dropCookieBanners(choice);
  dropRepeats(choice);
  return choice;
}

/** A structure that is partly kept is kept whole. */
function completeStructures(choice: Choice): void {
  const { outline } = choice;
  const keptChars = choice.keptChars();
  for (let box = outline.root; box < outline.size; box++) {
    const share = keptChars[box] / outline.count(box, Count.Chars);
    if (share > 0.4 && share < 1 && outline.isStructure(box)) choice.set(box, true);
  }
}

/** A heading stays when its section opens with content. */
function keepHeadings(choice: Choice): void {
  const { outline, kept, chances, headline } = choice;
  const { blocks } = outline;
  for (let block = blocks.length - 2; block >= 0; block--) {
    const { tag } = blocks[block];
    if (!isHeading(tag) || kept[block] || !kept[block + 1]) continue;
    const next = blocks[block + 1].tag;
    if (isHeading(next) && next <= tag && block !== headline) continue;
    const shared = outline.boxAround(block, block + 1);
    if (block === headline || (chances[block] > 0.05 && !choice.isClutter(block, shared))) kept[block] = 1;
  }
}

/** The name alone is not enough: a recipe, or a manual's section on cookies, has no buttons and is no banner. */
function dropCookieBanners(choice: Choice): void {
  const { outline, headline } = choice;
  const keptChars = choice.keptChars();
  for (let box = 0; box < outline.size; box++) {
    if (
      keptChars[box] === 0 ||
      box === outline.root ||
      outline.holds(box, headline) ||
      !outline.isNamed(box, Name.Cookie)
    )
      continue;
    const isBanner = outline.isNamed(box, Name.Banner) || outline.count(box, Count.Controls) > 0;
    const isSmall = outline.count(box, Count.Prose) < 1500 || keptChars[box] * 2 < keptChars[outline.root];
    if (isBanner && isSmall && !outline.isSection(box)) choice.set(box, false);
  }
}
