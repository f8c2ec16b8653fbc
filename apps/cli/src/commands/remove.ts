import { rowsFor } from '@pagemill/core';
import type { Command } from 'commander';
import { execute } from '../execute.js';
import { examples } from '../flags/examples.js';
import { addOptionFlags, optionsOf } from '../flags/options.js';
import { addJsonFlag } from '../flags/run.js';
import { corpusFlag, optionalRedisFlag } from '../flags/settings.js';

export function define(command: Command): void {
  const rows = rowsFor('remove');
  addJsonFlag(command)
    .addOption(corpusFlag())
    .option('--dry-run', 'print what would go, and remove nothing')
    .addOption(optionalRedisFlag('ask the sink at this Redis, which holds the corpus'));
  addOptionFlags(command, rows)
    .addHelpText(
      'after',
      examples('pagemill remove --url https://example.com/old', 'pagemill remove --host example.com --dry-run'),
    )
    .action(async () => execute('remove', await optionsOf(command, rows), { ...command.opts(), wait: true }));
}
