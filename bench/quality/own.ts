import { ExtractError, extract } from '@pagemill/extract';
import { useModel } from '../../libs/extract/src/select/select.js';
import type { ManualPage } from '../manuals.js';
import { bytesOf, type LabelledPage } from '../pages.js';
import { exampleOf, siteOf } from '../train/examples.js';
import { manualExamples } from '../train/manual-examples.js';
import { train } from '../train/train.js';
import type { Found } from './metadata.js';
import { textOfMarkdown } from './scores.js';

/** What an extractor made of one page. A page that it refused has no text. */
export interface Output extends Found {
  text: string;
}

const foldCount = 5;

export function outputOf(page: LabelledPage | ManualPage): Output {
  try {
    const { markdown, metadata } = extract('html' in page ? page.html : bytesOf(page), { url: page.url });
    return { text: textOfMarkdown(markdown), title: metadata.title, author: metadata.author, date: metadata.date };
  } catch (error) {
    if (error instanceof ExtractError) return { text: '' };
    throw error;
  }
}

/** Each page's output, from a model trained from scratch without any page of its site. */
export function crossValidate(pages: LabelledPage[]): Output[] {
  const examples = pages.map(exampleOf);
  const manuals = manualExamples();
  const outputs: Output[] = [];
  for (let fold = 0; fold < foldCount; fold++) {
    console.error(`Training fold ${fold + 1} of ${foldCount}`);
    useModel(train([...examples.filter(({ site }) => site % foldCount !== fold), ...manuals]));
    for (const [index, page] of pages.entries()) if (siteOf(page) % foldCount === fold) outputs[index] = outputOf(page);
  }
  useModel(undefined);
  return outputs;
}
