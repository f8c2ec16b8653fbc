/** Every option, once. Flags, variables, `sites`, the library's types, schemas and the recipe all come from here. */
import { headers, headerText, type RequestHeaders } from './headers.js';
import { type OptionRow, type OptionsOf, schemaOfRows } from './row.js';
import {
  age,
  ageOrNone,
  columnNames,
  countOrPercentage,
  duration,
  fields,
  host,
  hostOrAll,
  listOf,
  number,
  oneOf,
  onOff,
  size,
  text,
  timeLimit,
  type ValueKind,
  webUrl,
  wholeNumber,
} from './values.js';

const RUNS = ['ingest', 'refresh', 'retry'] as const;
const CRAWL_AND_RUNS = ['crawl', ...RUNS] as const;
const ALL_FETCHING = ['page', ...CRAWL_AND_RUNS] as const;

// What most rows of a group share.
const extraction = { group: 'Extraction', scope: 'host', uses: ALL_FETCHING, shapesOutput: true } as const;
const fetching = { group: 'Fetching', scope: 'host', uses: ALL_FETCHING, variable: true } as const;
const sources = { group: 'Sources', scope: 'source', uses: ['crawl', 'ingest'] } as const;
const theRun = { group: 'The run', scope: 'run', uses: RUNS } as const;
const whichPages = { group: 'Which pages', scope: 'request' } as const;
const thisProcess = { group: 'This process', scope: 'process', variable: true } as const;

const HOST_ROWS = {
  selector: { ...extraction, value: text('css'), short: 's', help: 'take the content from the elements that match' },
  excludeSelector: {
    ...extraction,
    value: { ...text('css'), parse: (typed: string, earlier?: string) => (earlier ? `${earlier}, ${typed}` : typed) },
    help: 'leave out the elements that match',
  },
  readability: { ...extraction, value: onOff, help: 'use Readability and turndown, the backup engine' },
  linkDensity: { ...extraction, value: number, help: 'the largest share of a kept block that may be links, 0 to 1' },
  charset: { ...extraction, value: text('label'), help: 'the encoding of pages that declare none' },
  strict: { ...extraction, value: onOff, help: 'fail on any invalid byte, NUL or unknown charset' },
  maxInputBytes: {
    ...extraction,
    value: size,
    flag: 'max-input',
    variable: true,
    default: '25MiB',
    help: 'the largest page',
  },
  maxOutputBytes: {
    ...extraction,
    value: size,
    flag: 'max-output',
    variable: true,
    default: '32MiB',
    help: 'the most Markdown from one page',
  },
  extractTimeoutMs: {
    ...extraction,
    value: timeLimit,
    flag: 'extract-timeout',
    variable: true,
    default: '15s',
    help: 'for extracting one page',
  },

  timeoutMs: { ...fetching, value: timeLimit, flag: 'timeout', default: '15s', help: 'for one request' },
  userAgent: {
    ...fetching,
    value: headerText,
    shapesOutput: true,
    default: 'pagemill/0.1 (web pages to Markdown)',
    help: 'how to name pagemill to servers',
  },
  render: {
    ...fetching,
    value: oneOf('never', 'auto', 'always'),
    shapesOutput: true,
    default: 'never',
    help: 'run scripts in a browser; auto: only for a page that is empty without them',
  },
  waitFor: {
    ...fetching,
    value: text('css'),
    shapesOutput: true,
    help: 'a rendered page is done when this matches, not when its text has settled',
  },
  hostRate: {
    ...fetching,
    value: number,
    uses: CRAWL_AND_RUNS,
    default: '4',
    help: 'requests a second to one host; 0 lifts the limit',
    except: { crawl: { default: '0' } },
  },
  hostConcurrency: {
    ...fetching,
    value: wholeNumber(1),
    uses: RUNS,
    default: '2',
    help: 'requests at once to one host',
  },
  ignoreRobots: {
    ...fetching,
    value: onOff,
    uses: CRAWL_AND_RUNS,
    shapesOutput: true,
    help: 'disregard robots.txt, noindex and nofollow',
  },
} as const satisfies Record<string, OptionRow>;

const HEADERS_ROW = {
  group: 'Fetching',
  scope: 'request',
  uses: ['page', 'crawl', 'ingest'],
  value: headers,
  flag: 'header',
  short: 'H',
  secret: true,
  shapesOutput: true,
  help: 'a request header for this one site',
} as const satisfies OptionRow;

/** What one host can be given. */
export const SITE_ROWS: [string, OptionRow][] = Object.entries({ ...HOST_ROWS, headers: HEADERS_ROW });
export type SiteOptions = OptionsOf<typeof HOST_ROWS> & {
  /** A value is a literal, `$NAME`, `Bearer $NAME` or `{env}`. Only the name of a variable is ever recorded. */
  headers?: RequestHeaders;
};

/** By host name, or by host and port. The command reads them from a file. */
const sites: ValueKind<Record<string, SiteOptions>> = {
  placeholder: 'file',
  schema: (z) => z.record(z.string(), schemaOfRows(z, SITE_ROWS)),
};

export const OPTIONS = {
  name: {
    ...sources,
    scope: 'request',
    uses: ['ingest'],
    value: text('name'),
    help: "the source's name in the corpus (default: its location)",
  },
  column: {
    ...sources,
    uses: ['ingest'],
    value: text('name'),
    help: 'the URL column of a table, or field of a JSON record',
  },
  meta: {
    ...sources,
    uses: ['ingest'],
    value: columnNames,
    help: "carry these columns or fields into each document's meta",
  },
  tags: { ...sources, uses: ['ingest'], value: fields, flag: 'tag', help: 'put this in the meta of all its documents' },
  crawl: { ...sources, uses: ['ingest'], value: onOff, help: 'follow links from each URL, on its host' },
  sitemap: { ...sources, value: onOff, help: "read the sitemaps that the site's robots.txt names" },
  match: { ...sources, value: listOf(text('glob')), short: 'm', help: 'only paths that match' },
  exclude: { ...sources, value: listOf(text('glob')), help: 'no paths that match' },
  depth: { ...sources, value: wholeNumber(0), help: 'how many links to go from the first URL' },
  limit: {
    ...sources,
    value: wholeNumber(1),
    short: 'l',
    default: '100000',
    help: 'successful pages a site',
    except: { crawl: { default: '100' } },
  },

  sources: {
    ...whichPages,
    uses: ['refresh', 'remove'],
    value: listOf(text('name')),
    flag: 'source',
    help: 'only this source',
    except: { remove: { help: 'this source, and the pages that no other source has' } },
  },
  run: {
    ...whichPages,
    uses: ['retry'],
    value: text('run'),
    help: 'the run whose failures to try (default: what still fails since the last ingest or refresh)',
  },
  host: { ...whichPages, uses: ['retry'], value: host, help: 'only failures on this host' },
  reason: { ...whichPages, uses: ['retry'], value: text('reason'), help: 'only failures with this reason' },
  urls: { ...whichPages, uses: ['remove'], value: listOf(text('url')), flag: 'url', help: 'this page' },
  hosts: { ...whichPages, uses: ['remove'], value: listOf(host), flag: 'host', help: 'every page of this host' },
  undo: { ...whichPages, uses: ['remove'], value: onOff, help: 'let the next refresh bring a URL or host back' },

  ...HOST_ROWS,
  headers: HEADERS_ROW,
  sites: {
    ...fetching,
    scope: 'source',
    uses: CRAWL_AND_RUNS,
    value: sites,
    help: 'options and headers for each host, in YAML or JSON',
  },

  maxFailed: {
    ...theRun,
    uses: CRAWL_AND_RUNS,
    value: countOrPercentage,
    variable: true,
    default: '0',
    help: 'how many pages may fail, as a count or a percentage',
  },
  deadlineMs: { ...theRun, value: duration, flag: 'deadline', variable: true, help: 'end the run after this long' },
  prune: {
    ...theRun,
    uses: ['ingest', 'refresh'],
    value: onOff,
    help: 'remove documents whose URL has left its source',
  },
  expireAfterMs: {
    ...theRun,
    uses: ['refresh'],
    value: age,
    flag: 'expire-after',
    help: 'remove documents that have not answered well for this long',
  },
  confirmRemovals: { ...theRun, value: listOf(hostOrAll), help: "let a mass removal on this host, or '*', go ahead" },
  confirmChanges: { ...theRun, value: listOf(hostOrAll), help: "accept the suspect changes on this host, or '*'" },
  webhook: {
    ...theRun,
    value: webUrl,
    variable: true,
    secret: true,
    help: "post the run's summary and the new cursor here when it ends",
  },
  keepHistoryMs: {
    ...theRun,
    value: ageOrNone,
    flag: 'keep-history',
    variable: true,
    help: 'keep earlier versions this long, or 0; the corpus remembers it (at first: 30d)',
  },
  keepDuplicates: {
    ...theRun,
    scope: 'source',
    uses: CRAWL_AND_RUNS,
    value: onOff,
    help: "store each of a host's pages that have the same text",
  },

  allowPrivate: {
    ...thisProcess,
    uses: [...ALL_FETCHING, 'worker'],
    value: onOff,
    help: 'let this process fetch private and loopback addresses',
  },
  concurrency: {
    ...thisProcess,
    uses: [...CRAWL_AND_RUNS, 'worker'],
    value: wholeNumber(1),
    default: '512',
    help: 'requests at once, over all hosts',
    except: { crawl: { short: 'c', variable: false, default: '3', help: 'requests at once' } },
  },
  browser: {
    ...thisProcess,
    uses: [...ALL_FETCHING, 'worker'],
    value: text('path'),
    help: 'the browser that renders (default: Chromium or Chrome on PATH)',
  },
  tabs: {
    ...thisProcess,
    uses: [...CRAWL_AND_RUNS, 'worker'],
    value: wholeNumber(0),
    default: '8',
    help: 'pages in the browser at once',
    except: { worker: { help: 'pages in the browser at once; 0 leaves them to other workers' } },
  },
  threads: {
    ...thisProcess,
    uses: [...RUNS, 'worker'],
    value: wholeNumber(0),
    help: 'the most extraction threads beside the main one',
  },
} as const satisfies Record<string, OptionRow>;
