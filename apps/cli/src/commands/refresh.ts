import { rowsFor } from '@pagemill/core';
import type { Command } from 'commander';
import { execute } from '../execute.js';
import { examples } from '../flags/examples.js';
import { addOptionFlags, optionsOf } from '../flags/options.js';
import { addEmbeddedFlags, addFleetFlags } from '../flags/run.js';
import { corpusFlag } from '../flags/settings.js';

export function define(command: Command): void {
  const rows = rowsFor('refresh');
  addEmbeddedFlags(addOptionFlags(addFleetFlags(command.addOption(corpusFlag())), rows))
    .addHelpText('after', "\nEach source's recorded options are used. A flag replaces one for this run only.")
    .addHelpText(
      'after',
      examples(
        'pagemill refresh --to corpus',
        'pagemill refresh --prune --dry-run',
        'pagemill refresh --deadline 6h --max-failed 2%',
      ),
    )
    .action(async () => execute('refresh', await optionsOf(command, rows), command.opts()));
}
