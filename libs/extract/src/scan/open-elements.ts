import { tagNames } from './tags.js';

/** As in browsers, elements nested deeper than this become siblings, so a walk of the table may recurse. */
export const maxDepth = 512;

/** The stack of open elements, by depth. The root is at 0. */
export class OpenElements {
  readonly nodes: Int32Array = new Int32Array(maxDepth + 1);
  /** Tags as written, before ARIA roles. */
  readonly tags: Uint8Array = new Uint8Array(maxDepth + 1);
  readonly nameHashes: Int32Array = new Int32Array(maxDepth + 1);
  /** Set where the end tag came while a block inside was still open: the element closes with that block. */
  readonly endsEarly: Uint8Array = new Uint8Array(maxDepth + 1);
  /** By tag, how many are open. */
  readonly counts: Uint16Array = new Uint16Array(tagNames.length);
}
