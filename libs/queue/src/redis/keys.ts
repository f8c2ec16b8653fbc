/**
 * Everything pagemill keeps in Redis, under `pagemill:`. RUN stands for a queue's name and a run's id.
 *
 *   frontier:runs                hash    RUN -> its corpus and counts, while it has jobs
 *   frontier:lane:LANE:RUN       zset    the run's open hosts, by when each may have a job
 *   frontier:unopened:RUN        list    jobs of hosts that the run has not reached
 *   frontier:delays:, pushes:            expiring: a run's Crawl-delays, and its latest pushes, which must not count twice
 *   frontier:host:HOST           string  the host's pace and its queues, one for each RUN; expires when idle
 *   frontier:jobs:RUN HOST       list    waiting jobs; beside it retries: (zset) and quarantine: (list)
 *   frontier:leases              hash    job id -> its lease; lease-counts sums them up
 *   frontier:offers              zset    leases by when their jobs are added again, in case they are missing
 *   frontier:workers             hash    worker -> its slots; expiring
 *   troubled, wake               zset    expiring: paused hosts, for the dashboard; what idle workers block on
 *   inbox:CORPUS                 stream  messages; inbox-size:CORPUS counts their bytes; both expire when empty or transient
 *   cache:TOPIC, cache-order:TOPIC       expiring
 *   histories                    hash    each schedule's last result
 *   clearing                     string  set while the last worker removes the empty BullMQ queues
 *   bull:*                               BullMQ's own, reached only through its API: pages, browser-pages, schedules
 */
export const PREFIX = 'pagemill:';
export const BULL_PREFIX = `${PREFIX}bull`;
export const SCHEDULES_QUEUE = 'schedules';
export const HISTORIES_KEY = `${PREFIX}histories`;
export const WAKE_KEY = `${PREFIX}wake`;
export const CLEARING_KEY = `${PREFIX}clearing`;

export const inboxKey = (corpus: string): string => `${PREFIX}inbox:${corpus}`;
