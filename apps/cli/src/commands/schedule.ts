import { OPTION_ROWS, type Options } from '@pagemill/core';
import { printable } from '@pagemill/service';
import { addSchedule, listSchedules, removeSchedule } from '@pagemill/use-cases';
import type { Command } from 'commander';
import { examples } from '../flags/examples.js';
import { addOptionFlags, optionsOf } from '../flags/options.js';
import { fleetCorpusFlag, redisFlag } from '../flags/settings.js';
import { say } from '../terminal/say.js';
import { describeSchedule, timeIn } from '../terminal/schedule.js';

interface AddFlags {
  cron: string;
  tz: string;
  to: string;
  redis: string;
}

/** Those of an ingest or a refresh. The sources are the arguments, and the work is done in other processes. */
const ROWS = OPTION_ROWS.filter(
  ([name, { scope, uses }]) =>
    name !== 'sources' && scope !== 'process' && (uses.includes('ingest') || uses.includes('refresh')),
);
const EXAMPLES = examples(
  'pagemill schedule add nightly --cron "0 3 * * *" --to s3://bucket/example',
  'pagemill schedule add news --cron @hourly --to s3://bucket/example https://example.com/feed.xml',
);

export function define(command: Command): void {
  command.addHelpText('after', EXAMPLES);
  const adding = command
    .command('add')
    .description('add a schedule, or replace the one of that name')
    .argument('<name>')
    .argument('[source...]', 'what to ingest at each tick; with none, the corpus is refreshed')
    .requiredOption('--cron <expression>', 'when, such as "0 3 * * *" or @daily')
    .option('--tz <zone>', 'the time zone of --cron, such as Europe/Berlin', 'UTC')
    .addOption(fleetCorpusFlag())
    .addOption(redisFlag());
  addOptionFlags(adding, ROWS)
    .addHelpText('after', EXAMPLES)
    .action(async (name: string, sources: string[], flags: AddFlags) =>
      add(name, sources, await optionsOf(adding, ROWS), flags),
    );
  command
    .command('list')
    .description('show each schedule, with its last result and next time')
    .addOption(redisFlag())
    .option('--json', 'print JSON')
    .action(list);
  command
    .command('remove')
    .description('remove a schedule; a run that it began goes on')
    .argument('<name>')
    .addOption(redisFlag())
    .action(remove);
}

async function add(
  name: string,
  sources: string[],
  options: Options,
  { cron, tz, to, redis }: AddFlags,
): Promise<void> {
  const { corpus, next, replaced, hasSink } = await addSchedule(redis, { name, cron, tz, to, sources, options });
  say(`${replaced ? 'Replaced' : 'Added'} ${name}. A running pagemill producer fires it next at ${timeIn(tz, next)}.`);
  // A folder is named by its whole path, which is easy to get wrong from outside the sink's container.
  if (!hasSink) say(`No sink is running for ${corpus} yet.`);
}

async function list({ redis, json }: { redis: string; json?: boolean }): Promise<void> {
  const schedules = await listSchedules(redis);
  if (json) process.stdout.write(`${JSON.stringify(schedules, timesAsText)}\n`);
  else if (schedules.length === 0)
    say('No schedules. Add one with: pagemill schedule add NAME --cron "0 3 * * *" --to CORPUS');
  else
    process.stdout.write(
      schedules.map((schedule) => `${describeSchedule(schedule).map(printable).join('\n')}\n`).join('\n'),
    );
}

async function remove(name: string, { redis }: { redis: string }): Promise<void> {
  if (!(await removeSchedule(redis, name))) throw new Error(`no schedule is named ${name}; see pagemill schedule list`);
  say(`Removed ${name}.`);
}

function timesAsText(key: string, value: unknown): unknown {
  return (key === 'next' || key === 'due') && typeof value === 'number' ? new Date(value).toISOString() : value;
}
