import type { Renderer } from '@pagemill/browser';
import { extractionSettings, type PageOptions } from '@pagemill/core';
import { type Body, FetchError, type Fetcher } from '@pagemill/fetch';
import { type Capture, isShell, type Loaded, load, type Rendering } from '@pagemill/page';
import type { Lease, Settlement } from '@pagemill/queue';
import { hostOf } from '@pagemill/sources';
import { type Answer, identityOf, type Job, type PipelineQueue, type Plan, type Result } from '../messages.js';
import { pageOptionsFor } from '../options.js';
import { pacer, requestOptions } from '../request-options.js';
import type { RobotsCache } from '../robots-cache.js';
import type { Cost } from '../sink/port.js';
import { ANSWERED, type Attempt, answered, attemptOf, refused, UNUSED } from './attempt.js';
import type { Converters } from './converters.js';
import { recipeFor } from './recipe.js';
import { consultRobots, type RobotsRuling } from './robots-gate.js';
import { refusalForDownHost, settlementOf } from './settlement.js';
import type { ShellHosts } from './shell-hosts.js';
import { compareWithStored } from './unchanged.js';

const MAX_CRASHES = 4;

export interface Tools {
  queue: PipelineQueue;
  fetcher: Fetcher;
  robots: RobotsCache;
  converters: Converters;
  shellHosts: ShellHosts;
  /** Only for the jobs of the browser's queue. */
  renderer?: Renderer;
}

/** A job with the options that hold on its host. */
interface PlannedJob {
  job: Job;
  options: PageOptions;
  recipe: string;
}

/** Does the work of one lease, which allows one request: for robots.txt if no one has it yet, else for the page. */
export async function handleJob(
  lease: Lease<Job>,
  plan: Plan | undefined,
  { queue, fetcher, robots, converters, shellHosts, renderer }: Tools,
  signal: AbortSignal,
): Promise<Settlement<Job, Result>> {
  const { run, job, crashes, hostDown } = lease;
  const at = new Date().toISOString();
  const settle = (attempt: Attempt): Settlement<Job, Result> => settlementOf(lease, attempt, at);
  if (!plan) return settle(answered({ kind: 'unplanned' }, UNUSED));
  if (hostDown) return settle(refused(refusalForDownHost(hostDown), UNUSED));
  if (crashes >= MAX_CRASHES) {
    return settle(refused({ reason: 'crashed', message: `${crashes} workers died on this page` }, UNUSED));
  }

  const source = plan.options[job.source ?? 0];
  const url = job.hop?.url ?? job.url;
  const host = hostOf(url);
  const planned = { job, options: pageOptionsFor(source, host), recipe: recipeFor(source, host) };
  const looksForShells = planned.options.render === 'auto' && !renderer;
  if (looksForShells && shellHosts.expectsShell(host)) return settle({ kind: 'shell', host: UNUSED });
  const request = requestOptions(source, plan.secrets, url, job.secure ? job.url.replace('http:', 'https:') : job.url);
  request.signal = signal;
  request.leaveCompressed = !renderer;
  request.cookies = job.hop?.cookies;
  const { known } = job;
  if (known?.recipe === planned.recipe && (known.etag || known.lastModified)) request.validators = known;

  let ruling: RobotsRuling | undefined;
  const gate = async (): Promise<{ kind: 'stopped'; attempt: Attempt } | undefined> => {
    const paced = { ...request, waitForTurn: pacer(queue, source, signal) };
    ruling = await consultRobots(robots, url, paced, { run, started: plan.started });
    return ruling.instead && { kind: 'stopped', attempt: ruling.instead };
  };
  // The lease is one of the host's slots, so the page's own requests to that host take turns in it.
  const rendering: Rendering | undefined = renderer && {
    renderer,
    options: planned.options,
    session: `${run} ${job.source ?? 0}`,
    turns: { atOnce: 1, waitForTurn: (asked, ended) => pacer(queue, source, ended)(asked) },
    allows: (asked) => ruling?.rules?.allows(asked) ?? true,
  };
  const began = performance.now();
  const loaded = await load(
    fetcher,
    url,
    rendering ? { ...request, rendering } : request,
    planned.options.ignoreRobots ? undefined : gate,
  );
  const cost: Cost = { bytesIn: 0, fetchMs: performance.now() - began };
  const attempt =
    loaded.kind === 'stopped' ? loaded.attempt : { ...(await interpret(loaded, planned, converters, cost)), cost };
  const isForBrowser = looksForShells && attempt.kind === 'answer' && isShell(attempt.answer);
  if (looksForShells && loaded.kind === 'capture') shellHosts.learn(host, isForBrowser);
  return { ...settle(isForBrowser ? { kind: 'shell', host: ANSWERED } : attempt), crawlDelayMs: ruling?.crawlDelayMs };
}

function interpret(
  loaded: Loaded,
  planned: PlannedJob,
  converters: Converters,
  cost: Cost,
): Attempt | Promise<Attempt> {
  switch (loaded.kind) {
    case 'capture':
      return convertCapture(loaded.capture, planned, converters, cost).finally(loaded.release);
    case 'redirect':
    case 'not-modified':
      return answered(loaded);
    case 'unsupported':
      return refused({ reason: 'unsupported-content', message: loaded.message });
    default:
      return attemptOf(loaded);
  }
}

async function convertCapture(
  capture: Capture,
  { job, options, recipe }: PlannedJob,
  converters: Converters,
  cost: Cost,
): Promise<Attempt> {
  const began = performance.now();
  const { validators } = capture;
  const body = counted(capture.body, cost);
  const { isSameBody, bodyDigest, scan } = compareWithStored(capture, job, recipe);
  if (isSameBody) {
    cost.bytesIn ||= capture.compressed?.bytes.length ?? 0;
    return answered({ kind: 'not-modified', whole: { validators, bodyDigest } });
  }
  try {
    const { page, links, decompressedBytes } = await converters.convert({
      capture: { ...capture, url: identityOf(job), body },
      settings: extractionSettings(options),
      wantsLinks: job.links === true,
      extras: job.caller?.extras,
      obeysRobots: !options.ignoreRobots,
      digest: scan,
    });
    cost.bytesIn = decompressedBytes ?? cost.bytesIn;
    cost.extractMs = performance.now() - began;
    let answer: Answer;
    if (page.kind === 'page') answer = { ...page, validators, bodyDigest, recipe };
    else answer = page.kind === 'not-modified' ? { ...page, whole: { validators, bodyDigest } } : page;
    return { kind: 'answer', answer, host: ANSWERED, links };
  } catch (error) {
    if (error instanceof FetchError) return attemptOf(error.failure);
    throw error;
  }
}

function counted(body: Body, cost: Cost): Body {
  async function* chunks(stream: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
    for await (const chunk of stream) {
      cost.bytesIn += chunk.length;
      yield chunk;
    }
  }
  if (!(body instanceof Uint8Array)) return chunks(body);
  cost.bytesIn = body.length;
  return body;
}
