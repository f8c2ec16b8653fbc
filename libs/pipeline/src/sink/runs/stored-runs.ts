import { listRuns, type RunSummary, readRunLog, readRunSettings, readRunSummary, type Writer } from '@pagemill/corpus';
import type { RunSettings } from '../../messages.js';
import { Run } from './run.js';

const RESUMABLE_MS = 24 * 3600_000;
/** Enough to cover every run that ended in a batch that was never acknowledged. */
const RECENT_RUNS = 20;

export interface StoredRun {
  id: string;
  settings: RunSettings;
  summary: RunSummary;
}

export function isResumable({ started }: RunSettings): boolean {
  return Math.abs(Date.now() - Date.parse(started)) < RESUMABLE_MS;
}

async function readRuns({ store }: Writer, ids: string[]): Promise<StoredRun[]> {
  const runs = ids.map(async (id) => {
    const [settings, summary] = await Promise.all([readRunSettings<RunSettings>(store, id), readRunSummary(store, id)]);
    return settings && summary ? [{ id, settings, summary }] : [];
  });
  return (await Promise.all(runs)).flat();
}

export function readUnfinishedRuns(writer: Writer): Promise<StoredRun[]> {
  return readRuns(writer, writer.unfinishedRuns());
}

export async function readRecentRuns(writer: Writer): Promise<StoredRun[]> {
  return readRuns(writer, (await listRuns(writer.store)).slice(-RECENT_RUNS));
}

/** Rebuilds a run from its log. */
export async function replay(writer: Writer, { id, settings }: StoredRun): Promise<Run> {
  const run = new Run(id, settings, writer);
  try {
    for await (const records of readRunLog(writer.store, id)) for (const record of records) run.replay(record);
  } catch (error) {
    run.scratch.close();
    throw error;
  }
  return run;
}
