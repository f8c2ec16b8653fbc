import { ExtractError } from './errors.js';
import type { ReadContext } from './formats/reader.js';
import type { Page } from './scan/page.js';
import { Moves, rearrange } from './scan/rearrange.js';
import { compileSelector } from './selector.js';

/** What the user's selectors leave of a page. */
export interface Scoped {
  /** Without the excluded elements. */
  page: Page;
  /** Its elements that match `selector`. */
  scope: number[] | undefined;
  /** Turns marks on its nodes into marks on those of the whole page. */
  onWholePage(marks: Uint8Array): Uint8Array;
}

/** Both selectors are matched against the whole page. Throws `no-content` where `selector` matches nothing. */
export function applySelectors(whole: Page, { settings, deadline }: ReadContext): Scoped {
  const [scope, excluded] = [settings.selector, settings.excludeSelector].map((selector) => {
    if (selector === undefined) return undefined;
    const findMatches = compileSelector(selector);
    return deadline.enforce(() => findMatches(whole));
  });
  if (scope?.length === 0) throw new ExtractError('no-content', `The selector "${settings.selector}" matches nothing`);
  if (!excluded?.length) return { page: whole, scope, onWholePage: (marks) => marks };
  const moves = new Moves();
  for (const node of excluded) {
    if (node > 0) moves.taken.add(node);
    else for (let inner = 1; inner < whole.size; inner = whole.end(inner)) moves.taken.add(inner);
  }
  const { page, rows } = rearrange(whole, moves);
  const remains = (node: number): boolean => node === 0 || rows[node] > 0;
  return {
    page,
    scope: scope?.filter(remains).map((node) => rows[node]),
    onWholePage: (marks) => Uint8Array.from(rows, (row, node) => (remains(node) ? marks[row] : 0)),
  };
}

/** Why nothing is left of a page, where a selector is the cause. */
export function emptyScopeError(
  { page, scope }: Scoped,
  whole: Page,
  { settings }: ReadContext,
): ExtractError | undefined {
  if (page !== whole) return new ExtractError('no-content', `No content is left without "${settings.excludeSelector}"`);
  return scope && new ExtractError('no-content', `The selector "${settings.selector}" matches no visible content`);
}
