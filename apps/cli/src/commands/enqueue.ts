import { rowsFor } from '@pagemill/core';
import type { Command } from 'commander';
import { execute } from '../execute.js';
import { examples } from '../flags/examples.js';
import { addOptionFlags, optionsOf } from '../flags/options.js';
import { addJsonFlag } from '../flags/run.js';
import { fleetCorpusFlag, redisFlag } from '../flags/settings.js';

export function define(command: Command): void {
  // This process fetches the sources, and no page.
  const rows = rowsFor('ingest').filter(([name, { scope }]) => scope !== 'process' || name === 'allowPrivate');
  command
    .argument('<source...>', 'a URL, a file, an s3:// object, or - for standard input')
    .addOption(fleetCorpusFlag())
    .addOption(redisFlag())
    .option('--wait', 'follow the run to its end');
  addOptionFlags(addJsonFlag(command), rows)
    .addHelpText('after', examples('pagemill enqueue urls.txt --to s3://bucket/example --wait'))
    .action(async (sources: string[]) =>
      execute('ingest', { ...(await optionsOf(command, rows)), sources }, command.opts()),
    );
}
