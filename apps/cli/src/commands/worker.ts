import { rowsFor } from '@pagemill/core';
import { runWorker } from '@pagemill/worker';
import type { Command } from 'commander';
import { examples } from '../flags/examples.js';
import { logLevelFlag } from '../flags/log-level.js';
import { addOptionFlags, optionsOf } from '../flags/options.js';
import { bindFlag, portFlag, redisFlag } from '../flags/settings.js';

export function define(command: Command): void {
  const rows = rowsFor('worker');
  for (const option of [redisFlag(), portFlag('serve /healthz and /readyz'), bindFlag(), logLevelFlag()]) {
    command.addOption(option);
  }
  addOptionFlags(command, rows)
    .addHelpText('after', examples('pagemill worker --redis redis://127.0.0.1:6379'))
    .action(async () => runWorker({ ...command.opts(), ...(await optionsOf(command, rows)) }));
}
