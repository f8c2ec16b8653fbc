export type { Meta, SiteOptions } from '@pagemill/core';
export type {
  Change,
  ChangeQuery,
  ChunkRecord,
  Corpus,
  CorpusDocument,
  DocumentVersion,
  ExportRecord,
  Filter,
  Outcome,
  RunSummary,
  StoredDocument,
} from '@pagemill/corpus';
export { CorpusError } from '@pagemill/corpus';
export type {
  ExtractErrorCode,
  Extraction,
  ExtractionSettings,
  ExtractOptions,
  Extractor,
  Image,
  Link,
  Metadata,
} from '@pagemill/extract';
export { createExtractor, ExtractError, extract, extractAsync } from '@pagemill/extract';
export { FetchError, type FetchReason } from '@pagemill/fetch';
export { type FetchedPage, type FetchPageOptions, fetchPage } from '@pagemill/page';
export type { CrawledPage, CrawlFailure, CrawlOptions, CrawlResult } from '@pagemill/use-cases';
export type { IngestOptions, RefreshOptions, RemoveOptions, RetryOptions, UndoOptions } from './library.js';
export { crawl, ingest, openCorpus, refresh, remove, retry, undo } from './library.js';
export { serialize } from './serialize.js';
