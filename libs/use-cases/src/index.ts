export { type CrawledPage, type CrawlFailure, type CrawlOptions, type CrawlResult, crawl } from './crawl.js';
export { enqueue, type Queued } from './fleet.js';
export { openCorpus, openExisting } from './open-corpus.js';
export { repair } from './repair.js';
export { refuseUnknown, requestOf } from './request.js';
export { type RunContext, run } from './run.js';
export { addSchedule, listSchedules, removeSchedule } from './schedules.js';
export { type CorpusStatus, chooseRuns, corpusStatus, urlStatus } from './status.js';
