import { rowsFor } from '@pagemill/core';
import type { Command } from 'commander';
import { execute } from '../execute.js';
import { examples } from '../flags/examples.js';
import { addOptionFlags, optionsOf } from '../flags/options.js';
import { addEmbeddedFlags, addFleetFlags } from '../flags/run.js';
import { corpusFlag } from '../flags/settings.js';

export function define(command: Command): void {
  const rows = rowsFor('retry');
  addEmbeddedFlags(addOptionFlags(addFleetFlags(command.addOption(corpusFlag())), rows))
    .addHelpText('after', examples('pagemill retry --to corpus', 'pagemill retry --reason timeout --timeout 60s'))
    .action(async () => execute('retry', await optionsOf(command, rows), command.opts()));
}
