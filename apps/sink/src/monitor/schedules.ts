import { type PipelineQueue, Topic } from '@pagemill/pipeline';
import type { ListedSchedule, Schedules } from '@pagemill/queue';
import { type Check, probe } from '@pagemill/service';
import type { ScheduleView } from '../overview.js';

const FRESH_MS = 2000;

export function checkSchedules(queue: PipelineQueue, corpus: string, schedules?: Schedules): Check<ScheduleView[]> {
  return probe(async () => {
    if (!schedules) return [];
    const [all, producers] = await Promise.all([schedules.list(), queue.cache.all(Topic.schedulers)]);
    return all.filter((each) => each.corpus === corpus).map((each) => viewSchedule(each, producers.length > 0));
  }, FRESH_MS);
}

/** Its task is left out: its sources and options are not for whoever can open the dashboard. */
function viewSchedule({ name, cron, tz, next, last, missed }: ListedSchedule, hasProducer: boolean): ScheduleView {
  const hasFailed = last?.ok === false;
  return {
    ...{ name, cron, tz, next },
    last: (hasFailed ? last.result?.replace(/^complete/, 'failed') : last?.result) ?? last?.state,
    lastDue: last?.due,
    lastRun: last?.run,
    trouble: hasProducer ? (hasFailed ? 'failed' : undefined) : 'no-producer',
    missed: missed?.count ?? 0,
  };
}
