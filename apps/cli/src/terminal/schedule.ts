import type { RunRequest } from '@pagemill/pipeline';
import type { ListedSchedule } from '@pagemill/queue';
import { formatCount } from './figures.js';

const MISSED_BECAUSE = { overlap: 'the previous run was still going', 'no-producer': 'no producer was running' };

/** A producer takes a tick within moments. */
const OVERDUE_MS = 10_000;

export function describeSchedule({
  name,
  cron,
  tz,
  corpus,
  task,
  next,
  last,
  missed,
}: ListedSchedule<RunRequest>): string[] {
  const lines = [
    `${name}  ${cron}  ${tz}`,
    `  does    ${task.kind === 'ingest' ? `ingest ${task.sources.join(' ')} to` : 'refresh'} ${corpus}`,
    `  next    ${timeIn(tz, next)}${next < Date.now() - OVERDUE_MS ? '  overdue: is pagemill producer running?' : ''}`,
    `  last    ${last ? `${timeIn(tz, last.due)}  ${last.result ?? last.state}` : 'never'}`,
  ];
  if (!missed) return lines;
  const latest = `the latest at ${timeIn(tz, missed.due)}, when ${MISSED_BECAUSE[missed.reason]}`;
  return [...lines, `  missed  ${formatCount(missed.count, 'tick')}; ${latest}`];
}

/** Swedish writes dates as ISO 8601 does. */
export function timeIn(timeZone: string, time: number): string {
  return new Date(time).toLocaleString('sv', { timeZone, dateStyle: 'short', timeStyle: 'long' });
}
