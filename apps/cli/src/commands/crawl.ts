import { type Options, rowsFor } from '@pagemill/core';
import { isWithinMaxFailed } from '@pagemill/pipeline';
import { abortOnSignal } from '@pagemill/service';
import { crawl } from '@pagemill/use-cases';
import { type Command, Option } from 'commander';
import { Exit } from '../exit.js';
import { examples } from '../flags/examples.js';
import { addOptionFlags, optionsOf } from '../flags/options.js';
import { output } from '../output.js';
import { serialize } from '../serialize.js';
import { formatCount } from '../terminal/figures.js';
import { say } from '../terminal/say.js';

interface Flags {
  format?: 'text' | 'json';
  output?: string;
  debug?: boolean;
}

async function run(url: string, options: Options, flags: Flags): Promise<void> {
  const signal = abortOnSignal();
  let visited = 0;
  const { pages, failures, skipped, problems, totalRequested } = await crawl(url, {
    ...options,
    signal,
    onVisit({ url, answer, reason }): void {
      if (flags.debug) say(`${reason ?? answer} ${url}`);
      else if (process.stderr.isTTY) process.stderr.write(`\r${formatCount(++visited, 'page')} so far`);
    },
  });
  for (const problem of problems) say(`pagemill: ${problem}`);
  for (const { requestedUrl, error } of pages.length > 0 ? failures : [...failures, ...skipped]) {
    say(`pagemill: ${requestedUrl}: ${error.message} (${error.code})`);
  }
  say(
    `${formatCount(pages.length, 'page')}, ${formatCount(failures.length)} failed, ${formatCount(skipped.length)} skipped`,
  );
  const format = flags.format ?? (flags.output?.toLowerCase().endsWith('.json') ? 'json' : 'text');
  if (pages.length > 0) await output(serialize(pages, format), flags.output);
  if (signal.aborted) process.exitCode = Exit.interrupted;
  else if (pages.length === 0) process.exitCode = Exit.nothingDone;
  else if (!isWithinMaxFailed(failures.length, totalRequested, options.maxFailed))
    process.exitCode = Exit.tooManyFailed;
}

export function define(command: Command): void {
  const rows = rowsFor('crawl');
  command
    .argument('<url>', 'the first page')
    .addOption(new Option('-f, --format <format>', 'default: text, or json for -o FILE.json').choices(['text', 'json']))
    .option('-o, --output <file>', 'write to a file instead of stdout')
    .option('-d, --debug', 'log each answer to stderr');
  addOptionFlags(command, rows)
    .addHelpText(
      'after',
      examples(
        'pagemill crawl https://example.com -o site.txt',
        "pagemill crawl https://example.com -l 500 --match '/docs/**' -f json",
      ),
    )
    .action(async (url: string, flags: Flags) => run(url, await optionsOf(command, rows), flags));
}
