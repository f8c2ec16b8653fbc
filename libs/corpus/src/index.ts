export { type ChangeQuery, readChanges, readLatestChanges } from './change-log.js';
export { type Repair, repairCorpus } from './check/repair.js';
export { type Problem, type Verification, verifyCorpus } from './check/verify.js';
export { inGroups, readAhead } from './concurrency.js';
export { digestOf } from './digest.js';
export { DistrustedHosts } from './distrusted-hosts.js';
export type { DocumentContent } from './document.js';
export { contentHash, formatDocument, frontmatter, parseDocument } from './document.js';
export { CorpusError } from './errors.js';
export { exportBedrock } from './export/bedrock.js';
export { exportLlms } from './export/llms.js';
export * from './export/records.js';
export { requireCorpus } from './format.js';
export { type DocumentVersion, readVersionFile } from './history.js';
export { areLabelsCurrent, markLabels } from './label-mark.js';
export { keyFor } from './layout.js';
export type { Store } from './port.js';
export { type Corpus, openCorpus } from './read/corpus.js';
export type { CorpusDocument, StoredDocument } from './read/documents.js';
export { type Filter, filterChanges, matcherOf } from './read/filter.js';
export * from './read/pages-of.js';
export * from './read/status.js';
export { readUrlStatus, type UrlStatus } from './read/url-status.js';
export * from './records.js';
export {
  deleteDeferredPages,
  isCancelRequested,
  isUnfinished,
  isWebhookSettled,
  listRuns,
  RUNS_KEPT,
  readDeferredPage,
  readRunLog,
  readRunSettings,
  readRunSummary,
  requestCancel,
  saveDeferredPage,
  saveRunOrder,
  settleWebhook,
} from './runs.js';
export { type Listed, readExclusions, readListing, readSourceRecord, readSources } from './sources.js';
export { dryRunStore } from './stores/dry-run.js';
export { canonicalLocation } from './stores/location.js';
export { memoryStore } from './stores/memory.js';
export { openS3Object, openStore } from './stores/open.js';
export { markGone, wasGone } from './url-notes.js';
export { hasLiveWriter } from './write/claim.js';
export { openWriter } from './write/open.js';
export type { Listing, Writer } from './writer-port.js';
