import { createHash, type Hash } from 'node:crypto';
import type { Received } from './receiver.js';
import { hashOf } from './scan/hash.js';
import type { Page } from './scan/page.js';
import { Tag, tagSet } from './scan/tags.js';
import type { ExtractOptions } from './types.js';

/** 96 bits: short enough to travel with a million jobs, and compared only with the same page's last one. */
const DIGEST_LENGTH = 16;
const [nonceHash, nameHash, typeHash, relHash, itempropHash] = ['nonce', 'name', 'type', 'rel', 'itemprop'].map(hashOf);
const machineryTags = tagSet('script style link meta input');
const TOKEN_NAME = /csrf|xsrf|token|nonce|request-?id|trace/i;
const RESOURCE_RELATION = /^(?:stylesheet|preload|modulepreload|prefetch)$/i;

/**
 * A digest of all that can affect a document's result, for this release. It leaves out what the scanner has dropped,
 * and the tokens and asset names that change with each request or deployment.
 */
export function digestOf(received: Received, options: ExtractOptions): string {
  const hash = createHash('sha256').update(JSON.stringify([options, received.encoding]));
  if (received.format !== 'html') hash.update(received.bytes);
  // A selector may look at any attribute.
  else if (`${options.selector}${options.excludeSelector}`.includes('[')) hash.update(received.page.bytes);
  else addSteadyBytes(hash, received.page);
  return hash.digest('base64url').slice(0, DIGEST_LENGTH);
}

function addSteadyBytes(hash: Hash, page: Page): void {
  let done = 0;
  // Rows follow the source's order, unless parts of the page were moved.
  for (const [start, stop] of unreadRanges(page).sort(([a], [b]) => a - b)) {
    if (stop <= start) continue;
    hash.update(page.bytes.subarray(done, start));
    done = stop;
  }
  hash.update(page.bytes.subarray(done));
}

function unreadRanges(page: Page): [start: number, stop: number][] {
  const { tags, offsets, stops, ends, firstAttributes, attributeHashes, valueOffsets, valueStops } = page.columns;
  const data = new Set(page.landmarks.dataScripts);
  const ranges: [number, number][] = [];
  for (let node = 1; node < page.size; node++) {
    if (!machineryTags[tags[node]]) continue;
    const isUnread = !data.has(node) && isMachinery(page, node) && page.findAttribute(node, itempropHash) < 0;
    for (let row = firstAttributes[node]; row < firstAttributes[node + 1]; row++) {
      const name = attributeHashes[row];
      if (name === nonceHash || (isUnread && name !== nameHash)) ranges.push([valueOffsets[row], valueStops[row]]);
    }
    if (isUnread && ends[node] > node + 1) ranges.push([offsets[node + 1], stops[node + 1]]);
  }
  return ranges;
}

/** Whether nothing but the element's presence matters. */
function isMachinery(page: Page, node: number): boolean {
  const tag = page.tag(node);
  if (tag === Tag.Input) return page.rawAttribute(node, typeHash) === 'hidden';
  if (tag === Tag.Meta) return TOKEN_NAME.test(page.rawAttribute(node, nameHash));
  return tag !== Tag.Link || RESOURCE_RELATION.test(page.rawAttribute(node, relHash));
}
