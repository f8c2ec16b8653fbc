import { inFlags, values } from '@pagemill/core';
import { type ManifestEntry, type OutcomeRecord, readFailures, readStale } from '@pagemill/corpus';
import { printable } from '@pagemill/service';
import { chooseRuns, corpusStatus, openExisting, urlStatus } from '@pagemill/use-cases';
import { type Command, Option } from 'commander';
import { examples } from '../flags/examples.js';
import { parserOf } from '../flags/flag.js';
import { corpusFlag } from '../flags/settings.js';
import { gathered, jsonLine, streamOutput } from '../stream-output.js';
import { formatCount } from '../terminal/figures.js';
import { say } from '../terminal/say.js';
import { describeOverview, describeUrl, formatTime } from '../terminal/status.js';

interface Flags {
  to: string;
  run?: string;
  last: number;
  failures?: boolean;
  url?: string;
  stale?: number;
  json?: boolean;
}

const textLine = (line: string): string => `${printable(inFlags(line))}\n`;

export function define(command: Command): void {
  const ofRuns = ['run', 'last', 'failures'];
  command
    .addOption(corpusFlag())
    .option('--run <run>', 'one run, in place of the latest')
    .option('--last <n>', 'how many runs to list', parserOf(values.wholeNumber(1)), 10)
    .option('--failures', "list each of the run's failed URLs")
    .addOption(new Option('--url <url>', 'what became of one URL').conflicts(['stale', ...ofRuns]))
    .addOption(
      new Option('--stale [age]', 'list the documents that last answered well longer ago than this')
        .preset('7d')
        .argParser(parserOf(values.age))
        .conflicts(ofRuns),
    )
    .option('--json', 'print JSON: one object, or a line for each item of a list')
    .addHelpText(
      'after',
      examples(
        'pagemill status --to corpus',
        'pagemill status --url https://example.com/page',
        'pagemill status --stale 30d',
      ),
    )
    .action(status);
}

async function status(flags: Flags): Promise<void> {
  const { json, stale, url } = flags;
  const store = await openExisting(flags.to);
  const show = <Value>(value: Value, describe: (value: Value) => string[]): Promise<void> =>
    streamOutput([json ? jsonLine(value) : describe(value).map(textLine).join('')]);
  if (url !== undefined) return show(await urlStatus(store, url), describeUrl);
  if (stale !== undefined) {
    let count = 0;
    const describe = (entry: ManifestEntry): string => textLine(`${formatTime(entry.checked)}  ${entry.url}`);
    const format = (entry: ManifestEntry): string => {
      count++;
      return json ? jsonLine(entry) : describe(entry);
    };
    await streamOutput(gathered(readStale(store, stale), format));
    return say(formatCount(count, 'stale document'));
  }
  const runs = await chooseRuns(store, flags);
  if (!flags.failures) return show(await corpusStatus(store, runs), describeOverview);
  const describe = ({ url: failed, reason, message = '' }: OutcomeRecord): string =>
    textLine(`${failed}  ${reason}  ${message}`);
  if (runs.length > 0) await streamOutput(gathered(readFailures(store, runs[0]), json ? jsonLine : describe));
}
