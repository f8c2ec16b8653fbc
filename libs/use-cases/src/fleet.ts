import { setTimeout as sleep } from 'node:timers/promises';
import { canonicalLocation, type RunSummary } from '@pagemill/corpus';
import {
  type EmbeddedOptions,
  type Job,
  type Message,
  missingRoles,
  type PipelineQueue,
  peekRun,
  type RunRequest,
  type StartedRun,
  startRun,
  warnIfNoBrowser,
  watchRun,
} from '@pagemill/pipeline';
import { connectQueue, type FleetQueue } from '@pagemill/queue';

/** How long `enqueue` gives a live sink to say whether the run resumes an older one. */
const ANSWER_MS = 2000;

interface FleetOptions extends Pick<EmbeddedOptions, 'allowPrivate' | 'signal' | 'onProblem' | 'onProgress'> {
  redis: string;
  to: string;
}

export interface Queued {
  run: string;
  state: 'queued';
  /** The URLs sent, duplicates among them. */
  total: number;
  /** Malformed lines, and sources that could not be read whole. */
  problems: number;
}

/** Lends a connection to the fleet's queue. */
export async function withFleet<Value>(
  redis: string,
  use: (queue: FleetQueue<Job, Message>) => Promise<Value>,
): Promise<Value> {
  const queue = await connectQueue<Job, Message>(redis, { role: 'command' });
  try {
    return await use(queue);
  } finally {
    await queue.close();
  }
}

function handOver<Value>(
  request: RunRequest,
  { redis, to, allowPrivate, signal, onProblem }: FleetOptions,
  then: (queue: PipelineQueue, started: StartedRun, hasSink: boolean) => Promise<Value>,
): Promise<Value> {
  return withFleet(redis, async (queue) => {
    const corpus = canonicalLocation(to);
    const missing = await missingRoles(queue, corpus);
    const checkBrowser = (): Promise<void> => warnIfNoBrowser(queue, onProblem);
    const started = await startRun(request, { queue, corpus, allowPrivate, signal, onProblem, checkBrowser });
    const hasSink = !missing.includes('sink');
    if (!hasSink) onProblem?.(`no sink is running for ${corpus}; the run waits for one`);
    if (missing.includes('worker') && request.kind !== 'remove' && request.kind !== 'undo')
      onProblem?.('no worker is running; the run waits for one');
    return then(queue, started, hasSink);
  });
}

/** Hands a run to the fleet, and leaves it there. */
export function enqueue(request: RunRequest, options: FleetOptions): Promise<Queued> {
  return handOver(request, options, async (queue, { ticket, seeded }, hasSink) => {
    const { urls: total, problems } = await seeded;
    let summary = await peekRun(queue, ticket);
    for (const began = Date.now(); hasSink && !summary && Date.now() - began < ANSWER_MS; await sleep(50)) {
      summary = await peekRun(queue, ticket);
    }
    return { run: summary?.run ?? ticket, state: 'queued', total, problems };
  });
}

/** Hands a run to the fleet, and follows it to its end. */
export function runOnFleet(request: RunRequest, options: FleetOptions): Promise<RunSummary> {
  return handOver(request, options, async (queue, started) => {
    let run = started.ticket;
    const onProgress = (summary: RunSummary): void => {
      run = summary.run;
      options.onProgress?.(summary);
    };
    const watching = watchRun(queue, started, { ...options, onProgress });
    try {
      return await Promise.race([watching, started.seeded.then(() => watching)]);
    } finally {
      if (options.signal?.aborted)
        options.onProblem?.(`run ${run} goes on without this process; pagemill cancel ${run} ends it`);
    }
  });
}
