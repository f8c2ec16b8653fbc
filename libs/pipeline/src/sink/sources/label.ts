import type { Meta } from '@pagemill/core';

/** What a document has from its sources, and not from its page. */
export interface Label {
  /** Sorted. */
  sources: string[];
  meta?: Meta;
}
