/** Firecrawl's options in our terms. What has no field here is refused by name. */
import type { Options } from '@pagemill/core';
import { parseUrl } from '@pagemill/sources';
import * as z from 'zod';
import { MAX_TIMEOUT_MS } from '../limits.js';
import { webUrl } from '../remote-options.js';

/** An option that has one value here, which is the one that the SDKs send unasked. */
function only<const Value extends z.core.util.Literal>(...values: Value[]): z.ZodOptional<z.ZodLiteral<Value>> {
  return z.literal(values, `only ${values.join(' or ')} is supported`).optional();
}

/** Firecrawl takes `example.com` too. */
export const typedUrl = z
  .string()
  .transform((typed) => (typed.includes('://') ? typed : (parseUrl(typed) ?? typed)))
  .pipe(webUrl);

const none = z.array(z.unknown()).max(0, 'is not supported').optional();
const count = z.int().positive();

function formats<const Name extends string>(...names: Name[]) {
  const name = z.enum(names, `only ${names.join(', ')} can be given here`);
  const named = (format: unknown): unknown =>
    typeof format === 'object' && format && 'type' in format ? format.type : format;
  return z.array(z.preprocess(named, name)).optional();
}

/** They say who calls. */
const caller = { origin: z.string().optional(), integration: z.string().optional() };

const pageFields = {
  ...caller,
  formats: formats('markdown'),
  headers: z.record(z.string(), z.string()).optional(),
  includeTags: z.array(z.string()).optional(),
  excludeTags: z.array(z.string()).optional(),
  onlyMainContent: z.boolean().optional(),
  timeout: count.optional(),
  // Every page is fetched afresh, which meets any age; none is cached.
  maxAge: z.number().optional(),
  storeInCache: z.boolean().optional(),
  // The Python SDK always asks for this. Certificates are checked all the same.
  skipTlsVerification: z.boolean().optional(),
  parsers: z
    .array(z.union([z.literal('pdf'), z.strictObject({ type: z.literal('pdf') })]))
    .min(1)
    .optional(),
  waitFor: only(0),
  mobile: only(false),
  fastMode: only(false),
  removeBase64Images: only(true),
  blockAds: only(true),
  proxy: only('basic', 'auto'),
  zeroDataRetention: only(false),
  actions: none,
};
const scrapeOptions = z.strictObject(pageFields);

export const scrapeBody = scrapeOptions.extend({
  url: typedUrl,
  formats: formats('markdown', 'html', 'links', 'images'),
});

export const batchBody = scrapeOptions.extend({
  urls: z.array(z.string()).min(1),
  ignoreInvalidURLs: z.boolean().default(true),
  maxConcurrency: count.optional(),
});

export const crawlBody = z.strictObject({
  ...caller,
  url: typedUrl,
  limit: count.default(10_000),
  includePaths: z.array(z.string()).optional(),
  excludePaths: z.array(z.string()).optional(),
  maxDiscoveryDepth: z.int().nonnegative().optional(),
  sitemap: z.enum(['include', 'skip'], 'only include or skip is supported').default('include'),
  crawlEntireDomain: z.boolean().optional(),
  delay: z.number().nonnegative().optional(),
  maxConcurrency: count.optional(),
  scrapeOptions: scrapeOptions.optional(),
  deduplicateSimilarURLs: z.boolean().optional(),
  ignoreQueryParameters: only(false),
  allowExternalLinks: only(false),
  allowSubdomains: only(false),
  regexOnFullURL: only(false),
  ignoreRobotsTxt: only(false),
  zeroDataRetention: only(false),
});

export const mapBody = z.strictObject({
  ...caller,
  url: typedUrl,
  search: z.string().optional(),
  sitemap: z.enum(['include', 'skip', 'only']).default('include'),
  limit: count.max(100_000).default(5000),
  timeout: count.max(MAX_TIMEOUT_MS).optional(),
  ignoreQueryParameters: z.boolean().default(true),
  includeSubdomains: only(false),
});

export function pageOptionsOf(given: Omit<z.infer<typeof scrapeOptions>, 'formats'> = {}): Options {
  const { headers = {}, includeTags = [], excludeTags = [], onlyMainContent, timeout } = given;
  return {
    headers: Object.keys(headers).length > 0 ? headers : undefined,
    selector: includeTags.join(', ') || (onlyMainContent === false ? 'body' : undefined),
    excludeSelector: excludeTags.join(', ') || undefined,
    timeoutMs: timeout,
  };
}
