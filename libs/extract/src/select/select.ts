import type { Page } from '../scan/page.js';
import { Arena } from './arena.js';
import { Marker } from './mark.js';
import { type Model, predictBlocks } from './model.js';
import { Outline } from './outline.js';
import { shownFlags } from './shown.js';
import { chooseBlocks } from './structure.js';
import { loadModel } from './weights.js';
import stored from './weights.json' with { type: 'json' };

export interface SelectOptions {
  url: string;
  /** The largest share of a kept block's text that may be links, from 0 to 1. */
  linkDensity?: number;
  /** Keep everything visible inside these elements, and nothing else. */
  scope?: number[];
}

export interface Selection {
  /** By node: 1 for content, and for every element that holds some. `kept[0]` is 0 when the page has none. */
  kept: Uint8Array;
}

const workingBytes = 1 << 21;

let model: Model | undefined;
/** Lent to one page's arena at a time. A `Selection` holds nothing of it. */
let workingMemory: Uint8Array<ArrayBuffer> | undefined;

/** Replaces the shipped model, so that cross-validation scores each fold's model through the whole extractor. */
export function useModel(replacement: Model | undefined): void {
  model = replacement;
}

export function select(page: Page, { url, linkDensity = 1, scope }: SelectOptions): Selection {
  const flags = shownFlags(page);
  const marker = new Marker(page, flags);
  if (scope) {
    for (const root of scope) marker.keepRange(root, page.end(root));
    return { kept: marker.finish() };
  }
  workingMemory ??= new Uint8Array(workingBytes);
  const outline = new Outline(page, flags, url, new Arena(workingMemory));
  if (outline.blocks.length > 0) {
    model ??= loadModel(stored);
    const choice = chooseBlocks(outline, predictBlocks(outline, model));
    for (const [index, { linkChars, chars }] of linkDensity < 1 ? outline.blocks.entries() : [])
      if (linkChars > linkDensity * chars) choice.kept[index] = 0;
    marker.keepBlocks(choice);
  }
  return { kept: marker.finish() };
}
