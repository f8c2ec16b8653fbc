import { createHash } from 'node:crypto';
import { OPTION_ROWS, pickOptions, type SourceOptions } from '@pagemill/core';
import { EXTRACTOR_VERSION } from '@pagemill/extract';
import { pageOptionsFor, siteFor } from '../options.js';

const SHAPING_ROWS = OPTION_ROWS.filter(([, { shapesOutput }]) => shapesOutput);
const recipes = new WeakMap<object, string>();

/** Names all that shapes a document besides the page, so that a change in any of it bypasses the validators once. */
export function recipeFor(options: SourceOptions, host: string): string {
  const site = siteFor(options, host);
  let recipe = recipes.get(site ?? options);
  if (!recipe) {
    const parts = [EXTRACTOR_VERSION, pickOptions(pageOptionsFor(options, host), SHAPING_ROWS)];
    recipe = createHash('sha256').update(JSON.stringify(parts)).digest('base64url').slice(0, 8);
    recipes.set(site ?? options, recipe);
  }
  return recipe;
}
