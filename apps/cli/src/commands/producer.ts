import { runProducer } from '@pagemill/producer';
import type { Command } from 'commander';
import { examples } from '../flags/examples.js';
import { logLevelFlag } from '../flags/log-level.js';
import { allowPrivateFlag, bindFlag, portFlag, redisFlag } from '../flags/settings.js';

export function define(command: Command): void {
  const serving = [portFlag('serve /healthz and /readyz'), bindFlag(), logLevelFlag()];
  for (const option of [redisFlag(), allowPrivateFlag(), ...serving]) command.addOption(option);
  command.addHelpText('after', examples('pagemill producer --redis redis://127.0.0.1:6379')).action(runProducer);
}
