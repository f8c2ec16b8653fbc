import type { Writer } from '@pagemill/corpus';
import type { Documents } from './documents.js';
import type { SourceRecords } from './sources/source-records.js';

/** The corpus, as the work of a run sees it. */
export interface SinkParts {
  writer: Writer;
  documents: Documents;
  sourceRecords: SourceRecords;
}
