import type { Command } from 'commander';
import { execute } from '../execute.js';
import { examples } from '../flags/examples.js';
import { addJsonFlag } from '../flags/run.js';
import { corpusFlag, optionalRedisFlag } from '../flags/settings.js';

export function define(command: Command): void {
  addJsonFlag(command)
    .argument('<run>', 'its id, as pagemill status shows it')
    .addOption(corpusFlag())
    .option('--dry-run', 'print what would change, and write nothing')
    .addOption(optionalRedisFlag('ask the sink at this Redis, which holds the corpus'))
    .addHelpText('after', examples('pagemill undo 20270102-030012457-b98b --dry-run'))
    .action((run: string) => execute('undo', { run }, { ...command.opts(), wait: true }));
}
