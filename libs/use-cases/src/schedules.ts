import { OptionError, type Options, pickOptions, rowsFor } from '@pagemill/core';
import { canonicalLocation } from '@pagemill/corpus';
import { missingRoles, type RunRequest } from '@pagemill/pipeline';
import { type ListedSchedule, QueueError } from '@pagemill/queue';
import { withFleet } from './fleet.js';
import { requestOf } from './request.js';
import { storableRequest } from './storable-request.js';

export interface NewSchedule {
  name: string;
  cron: string;
  tz: string;
  to: string;
  /** What to ingest at each tick. With none, the corpus is refreshed. */
  sources: string[];
  options: Options;
}

function taskOf({ sources, options }: NewSchedule): RunRequest {
  const kind = sources.length > 0 ? 'ingest' : 'refresh';
  const fitting = pickOptions(options, rowsFor(kind));
  const stray = Object.keys(options).find((name) => !(name in fitting));
  if (stray && kind === 'ingest') throw new OptionError(`\`${stray}\` is for a refresh; name no source`);
  if (stray) throw new OptionError(`\`${stray}\` needs a source; a schedule without one refreshes the corpus`);
  return storableRequest(requestOf(kind, kind === 'ingest' ? { ...options, sources } : options));
}

/** Adds a schedule, or replaces the one of that name. */
export async function addSchedule(
  redis: string,
  schedule: NewSchedule,
): Promise<{ corpus: string; next: number; replaced: boolean; hasSink: boolean }> {
  const { name, cron, tz, to } = schedule;
  const [corpus, task] = [canonicalLocation(to), taskOf(schedule)];
  try {
    return await withFleet(redis, async (queue) => {
      const added = await queue.schedules().add({ name, cron: cron.trim(), tz, corpus, task });
      return { ...added, corpus, hasSink: !(await missingRoles(queue, corpus)).includes('sink') };
    });
  } catch (error) {
    throw error instanceof QueueError && error.code === 'bad-schedule' ? new OptionError(error.message) : error;
  }
}

export function listSchedules(redis: string): Promise<ListedSchedule<RunRequest>[]> {
  return withFleet(redis, (queue) => queue.schedules<RunRequest>().list());
}

/** Says whether there was one of that name. */
export function removeSchedule(redis: string, name: string): Promise<boolean> {
  return withFleet(redis, (queue) => queue.schedules().remove(name));
}
