import type { Metadata } from '@pagemill/core';
import { contentHash } from '@pagemill/corpus';
import { stripTracking } from '@pagemill/sources';

/** A page has changed when this has. */
export function hashPage(markdown: string, metadata: Metadata): string {
  const steady = { ...metadata };
  for (const field of ['image', 'icon', 'canonicalUrl'] as const) {
    if (steady[field]) steady[field] = stripTracking(`[](${steady[field]})`);
  }
  return contentHash(stripTracking(markdown), steady);
}
