import { setFlagsFromString } from 'node:v8';
import type { Options } from '@pagemill/core';
import { type Change, canonicalLocation, type RunSummary } from '@pagemill/corpus';
import { isWithinMaxFailed, type RunRequest } from '@pagemill/pipeline';
import { abortOnSignal } from '@pagemill/service';
import { Scratch } from '@pagemill/tables';
import { enqueue, type RunContext, requestOf, run } from '@pagemill/use-cases';
import { Exit } from './exit.js';
import { gathered, streamOutput } from './stream-output.js';
import { formatCount } from './terminal/figures.js';
import { Progress } from './terminal/progress.js';
import { say } from './terminal/say.js';
import { describeRun } from './terminal/summary.js';

const MAX_PROBLEMS_SHOWN = 20;
const LARGE_RUN = 50_000;

interface ExecuteFlags {
  to: string;
  /** Where it is set, the fleet does the work. */
  redis?: string;
  wait?: boolean;
  json?: boolean;
  dryRun?: boolean;
  port?: number;
  bind?: string;
}

function exitCodeOf(summary: RunSummary, request: RunRequest): number {
  const { stopped, added, changed, unchanged, ok } = summary;
  if (stopped && stopped !== 'deadline') return Exit.nothingDone;
  if (request.kind === 'ingest' && request.options?.crawl && added + changed + unchanged === 0) return Exit.nothingDone;
  return ok ? Exit.done : Exit.tooManyFailed;
}

/** V8 lets the heap reach four times its live size. That saves collections, but a large run can't afford it. */
function limitHeapGrowth({ total }: RunSummary): void {
  if (total > LARGE_RUN) setFlagsFromString('--heap-growing-percent=50');
}

async function attachMonitor(port: number, bind = '127.0.0.1'): Promise<RunContext['attach']> {
  const { startMonitor } = await import('@pagemill/sink');
  return async (parts) => {
    const monitor = await startMonitor({ ...parts, port, bind });
    say(`Dashboard: ${monitor.url}`);
    return monitor;
  };
}

type PlannedChange = Pick<Change, 'change' | 'url'>;

async function* dryRunAsJson(summary: RunSummary, changes: Iterable<PlannedChange>): AsyncGenerator<string> {
  let count = 0;
  yield JSON.stringify({ ...summary, dryRun: true, changes: [] }).slice(0, -']}'.length);
  yield* gathered(changes, (change) => `${count++ > 0 ? ',' : ''}${JSON.stringify(change)}`);
  yield ']}\n';
}

/** Carries out a run for a person or a script: progress, signals, the summary and the exit code. */
export async function execute(kind: RunRequest['kind'], options: Options, flags: ExecuteFlags): Promise<void> {
  const request = requestOf(kind, options);
  const { to, redis, json, dryRun } = flags;
  const signal = abortOnSignal();
  const progress = new Progress();
  const told = new Set<string>();
  const tell = (problem: string): void => {
    if (told.size >= MAX_PROBLEMS_SHOWN || told.has(problem)) return;
    told.add(problem);
    say(`pagemill: ${problem}`);
  };
  const shared = {
    ...options,
    to,
    signal,
    onProgress(summary: RunSummary): void {
      limitHeapGrowth(summary);
      progress.show(summary);
    },
    onProblem: tell,
  };

  if (redis && !dryRun && !flags.wait) {
    const queued = await enqueue(request, { ...shared, redis });
    if (json) console.log(JSON.stringify(queued));
    say(`Queued run ${queued.run}${request.kind === 'ingest' ? ` with ${formatCount(queued.total, 'URL')}` : ''}.`);
    if (!isWithinMaxFailed(queued.problems, queued.total + queued.problems, request.maxFailed))
      process.exitCode = Exit.tooManyFailed;
    return;
  }

  // A dry run may change every document, and the progress line has the terminal until it ends.
  const scratch = new Scratch();
  const changes = scratch.list<PlannedChange>();
  const summary = await run(request, {
    ...shared,
    redis,
    dryRun,
    attach: flags.port === undefined ? undefined : await attachMonitor(flags.port, flags.bind),
    onChange: dryRun ? ({ change, url }) => changes.push({ change, url }) : undefined,
    onIndexing: (message) => say(`pagemill: ${message}`),
    onTrouble: (error) => say(error ? `pagemill: waiting for the store: ${error.message}` : 'The store works again.'),
  });
  if (dryRun)
    await streamOutput(
      json ? dryRunAsJson(summary, changes) : gathered(changes, ({ change, url }) => `${change} ${url}\n`),
    );
  else if (json) console.log(JSON.stringify(summary));
  scratch.close();
  summary.problems.forEach(tell);
  describeRun(summary).forEach(say);
  say(
    dryRun
      ? 'A dry run: nothing was written.'
      : `Run ${summary.run}; the documents are in ${canonicalLocation(to)}/docs`,
  );
  process.exitCode = signal.aborted && summary.stopped ? Exit.interrupted : exitCodeOf(summary, request);
  // Standard input may still be open, and would keep the process alive.
  if (request.kind === 'ingest' && request.sources.includes('-')) process.stdin.destroy();
}
