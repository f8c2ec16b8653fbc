import { Decoder } from '../../libs/extract/src/decode.js';
import { hashOf } from '../../libs/extract/src/scan/hash.js';
import type { Page } from '../../libs/extract/src/scan/page.js';
import { hiddenFlags } from '../../libs/extract/src/scan/page.js';
import { scan } from '../../libs/extract/src/scan/scan.js';
import { blockTags, Tag } from '../../libs/extract/src/scan/tags.js';
import { Arena } from '../../libs/extract/src/select/arena.js';
import type { Block } from '../../libs/extract/src/select/block.js';
import { Outline } from '../../libs/extract/src/select/outline.js';
import { shownFlags } from '../../libs/extract/src/select/shown.js';
import { bytesOf, type LabelledPage } from '../pages.js';
import { collapse, wordsOf } from '../quality/scores.js';
import { alignToText } from './align.js';
import { labelBySnippets } from './snippets.js';

/** A labelled page as the trainer needs it. */
export interface Example {
  /** One of WCXB's types of page. */
  type: string;
  /** A hash of the site, which decides the fold. */
  site: number;
  outline: Outline;
  /** By block: the share of it that is content, and how much it matters. An unlabelled block weighs nothing. */
  targets: Float32Array;
  weights: Float32Array;
}

function scanLabelled(source: LabelledPage): Page {
  const bytes = bytesOf(source);
  return scan(new Decoder(bytes.subarray(0, 1 << 16), { header: undefined, markup: true }).decode(bytes, true));
}

function textOfBlock(page: Page, flags: Uint8Array, block: Block): string {
  let text = '';
  for (let node = block.start; node < block.stop; node++) {
    const tag = page.tag(node);
    if (flags[node] & hiddenFlags) continue;
    if (tag === Tag.Text) text += page.textOf(node);
    else if (tag === Tag.Br || blockTags[tag]) text += ' ';
  }
  return text;
}

/** Subdomains share templates, so they count as one site; an archived page counts as the site that it came from. */
export function siteOf({ url, file }: LabelledPage): number {
  const { hostname } = new URL(url.replace(/^https?:\/\/web\.archive\.org\/web\/\w+\/(?=https?:\/\/\w)/, ''));
  const site = /[^.]+\.(?:(?:co|com|org|ac|gov|edu|net)\.\w\w|[^.]+)$/.exec(hostname)?.[0] ?? hostname;
  return hashOf(site === 'example.com' ? file : site) >>> 8;
}

export function exampleOf(source: LabelledPage): Example {
  const page = scanLabelled(source);
  const flags = shownFlags(page);
  const outline = new Outline(page, flags, source.url, new Arena());
  const texts = outline.blocks.map((block) => textOfBlock(page, flags, block));
  const labels =
    source.set === 'wcxb' ? labelByText(texts, source.text ?? '') : labelBySnippets(outline, texts, source);
  discountCopies(texts, labels);
  return { type: source.type ?? 'article', site: siteOf(source), outline, ...labels };
}

/** A block weighs about what it can do to its page's F1. */
function labelByText(texts: string[], truth: string): Pick<Example, 'targets' | 'weights'> {
  const words = texts.map(wordsOf);
  const targets = alignToText(words, truth);
  const found = words.reduce((sum, { length }, block) => sum + length * targets[block], 0);
  const wanted = wordsOf(truth).length;
  // Where the label has text that the page lacks, it was not made from this markup.
  const all = words.reduce((sum, { length }) => sum + length, 0);
  const trust = wanted === 0 ? 0 : Math.min(1, found / wanted) ** 2;
  return {
    targets,
    weights: Float32Array.from(words, ({ length }) => (trust * (length + 2)) / (0.7 * wanted + 0.3 * all + 150)),
  };
}

/** A label cannot say which copy of a repeated text it means, and the extractor drops repeats itself. */
function discountCopies(texts: string[], { targets, weights }: Pick<Example, 'targets' | 'weights'>): void {
  const keys = texts.map(collapse);
  const wanted = new Set(keys.filter((key, block) => key.length >= 50 && targets[block] > 0.5));
  for (const [block, key] of keys.entries()) if (targets[block] < 0.5 && wanted.has(key)) weights[block] *= 0.2;
}
