import type { Anchor, Meta, Metadata, Refusal, RunControls, SourceOptions } from '@pagemill/core';
import type { RunKind } from '@pagemill/corpus';
import type { Cookies, Redirect, Validators } from '@pagemill/fetch';
import type { Extra, PageDetails } from '@pagemill/page';
import type { Queue } from '@pagemill/queue';
import { normalizeUrl } from '@pagemill/sources';
import type { Secrets } from './secrets.js';
import type { Cost } from './sink/port.js';

/** One URL of a run. A million may wait in Redis, so every field but `url` is left out at its default. */
export interface Job {
  url: string;
  source?: number;
  /** Where redirects have led so far. */
  hop?: Hop;
  /** A crawl wants the page's links. */
  links?: true;
  /** The stored document's validators and digests, and the recipe that they are good for. */
  known?: Validators & { scanDigest?: string; bodyDigest?: string; recipe?: string };
  /** The user named this site with https, so its headers must not go over http. */
  secure?: true;
  /** Failed attempts so far. */
  attempt?: number;
  /** The seq of its document when it was asked for again, because another run had written that. */
  seen?: number;
  /** The oldest revision of the plan that will do. */
  revision?: number;
  /** Someone waits for this page alone. `id` finds them again. */
  caller?: { id: number; extras: Extra[] };
}

export interface Hop {
  url: string;
  count: number;
  /** Some redirect on the way was not permanent. */
  temporary?: true;
  /** A stored document that redirected permanently on the way. */
  from?: string;
  /** What the redirects so far have set. Nothing that is stored or logged may hold them. */
  cookies?: Cookies;
  /** The chain has left `url` for a place that the run won't keep, and is refused so unless it comes back. */
  detour?: Refusal & { url: string };
}

/** The document that a job is asking for right now. */
export function identityOf(job: Job): string {
  return job.hop ? normalizeUrl(job.hop.url) : job.url;
}

export interface RunSource {
  name: string;
  location: string;
  options: SourceOptions;
  page?: boolean;
  /** The corpus has a site under this name, and the run asks for just its first page. */
  firstPageOnly?: boolean;
  /** Its options pick another part of each page than those on record did. */
  isReshaped?: boolean;
}

/** Whether a refresh can read a source again. It needs only the corpus, so a local file or standard input is not. */
export function canBeReread({ location, page }: RunSource): boolean {
  return !page && /^(https?|s3):\/\//.test(location);
}

/** What a worker needs to know of a run. */
export interface Plan {
  revision: number;
  started: string;
  options: SourceOptions[];
  secrets: Secrets;
}

export interface Removal {
  urls: string[];
  hosts: string[];
  sources: string[];
  /** Let the URLs and hosts come back instead. */
  undo?: boolean;
}

export interface RunSettings extends RunControls {
  kind: RunKind;
  /** Names the producer that last took the run up. The first one's ticket is the run's id. */
  ticket: string;
  /** Equal for runs of the same sources and options. */
  signature: string;
  started: string;
  deadline?: string;
  sources: RunSource[];
  removal?: Removal;
  /** The run whose changes this one takes back. */
  undoes?: string;
  /** The last change before it began. The sink sets it. */
  sinceSeq?: number;
  /** Its jobs are in Redis, where they outlive any one process. */
  onFleet?: boolean;
  schedule?: string;
}

/** The reason's row says what follows from it. */
export type Refused = { kind: 'refused' } & Refusal;

/** A page as a worker sends it. The sink makes the document of it. */
export interface ConvertedPage {
  kind: 'page';
  markdown: string;
  /** Its `url` is the document's identity. */
  metadata: Metadata;
  anchors?: Anchor[];
  /** Of all the above, by `hashPage`. */
  hash: string;
  /** Equal for copies of one page, by `hashText`. */
  textHash: string;
  /** Of what was scanned, by `readPage`. */
  scanDigest?: string;
  extractor: string;
  contentType: string;
  /** For a job with a caller. */
  details?: PageDetails & { status: number };
}

export type PageAnswer = ConvertedPage & { validators: Validators; bodyDigest?: string; recipe: string };

/** What a URL answered, in the terms of the outcome table. */
export type Answer =
  | PageAnswer
  /** A 304, or a whole page that has a known digest. */
  | { kind: 'not-modified'; whole?: { validators: Validators; bodyDigest?: string } }
  | Redirect
  | Refused
  /** The queue has lost the run's plan, so nothing was asked. */
  | { kind: 'unplanned' };

export interface Result {
  type: 'result';
  run: string;
  job: Job;
  /** When the request began. */
  at: string;
  answer: Answer;
  /** Normalised links on the page's own host. */
  links?: string[];
  /** No request was made, since the frontier has given the host up. */
  isHostDown?: boolean;
  cost?: Cost;
}

export interface Seeds {
  source: number;
  /** Normalised. */
  urls: string[];
  /** Where the source has `meta` columns, the fields of each URL's row. */
  meta?: (Meta | null)[];
  depth?: number;
  /** The corpus had them on record, so a crawl's scope and limit don't apply. */
  recorded?: boolean;
  problems?: { message: string; partial: boolean }[];
  /** `Authorization` values by host, from passwords in the URLs. */
  logins?: Record<string, string>;
  /** The source turned out to be a page and not a list. */
  page?: boolean;
}

export type Message =
  | { type: 'begin'; settings: RunSettings; secrets: Secrets }
  /** `sent` numbers a producer's messages from 1, which shows the sink a repeat or a loss. */
  | { type: 'seeds'; ticket: string; sent: number; seeds: Seeds }
  | { type: 'sealed'; ticket: string; sent: number }
  | Result
  | Check;

/** The sink to itself: what it noticed, to be judged once every earlier message is handled. */
export type Check = { type: 'check'; run: string } & (
  | { noticed: 'no-backlog'; stamp: number }
  | { noticed: 'no-producer'; ticket: string }
);

export type PipelineQueue = Queue<Job, Message>;

/** The topics of the queue's cache. */
export const Topic = {
  /** A `Plan` by run. */
  plans: 'plans',
  /** A `RunSummary` by ticket. */
  runs: 'runs',
  /** The runs that were sent to a sink, which may not be there yet. */
  queued: 'queued',
  /** A robots.txt file by origin. */
  robots: 'robots',
  /** Who is alive: by ticket, by corpus, and by worker. */
  producers: 'producers',
  sinks: 'sinks',
  workers: 'workers',
  /** The processes that fire schedules. */
  schedulers: 'schedulers',
  /** By corpus: that a server's dashboard is watched, and the figures that the sink shares for it. */
  watched: 'watched',
  overviews: 'overviews',
} as const;
