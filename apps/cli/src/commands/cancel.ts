import { openStore } from '@pagemill/corpus';
import { cancelRun } from '@pagemill/pipeline';
import type { Command } from 'commander';
import { examples } from '../flags/examples.js';
import { addJsonFlag } from '../flags/run.js';
import { corpusFlag } from '../flags/settings.js';
import { say } from '../terminal/say.js';
import { describeRun } from '../terminal/summary.js';

export function define(command: Command): void {
  addJsonFlag(command)
    .argument('<run>', "the run's id, from pagemill status")
    .addOption(corpusFlag())
    .addHelpText('after', examples('pagemill cancel 20270102-030000000-9f2c --to corpus'))
    .action(async (run: string, { to, json }: { to: string; json?: boolean }) => {
      const summary = await cancelRun(await openStore(to), run);
      if (json) console.log(JSON.stringify(summary ?? { run, state: 'running' }));
      (summary ? describeRun(summary) : ["The corpus's writer is busy; it will cancel the run when it can."]).forEach(
        say,
      );
    });
}
