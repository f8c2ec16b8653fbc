import type { Command } from 'commander';
import { bindFlag, optionalRedisFlag, portFlag } from './settings.js';

export function addJsonFlag(command: Command): Command {
  return command.option('--json', 'print the summary as one JSON object');
}

/** For a command that can do its work in this process. */
export function addEmbeddedFlags(command: Command): Command {
  return addJsonFlag(command.optionsGroup('This process:'))
    .option('--dry-run', 'print what would change, and write nothing')
    .addOption(portFlag('serve a dashboard'))
    .addOption(bindFlag());
}

/** For a command that goes to the fleet when Redis is set. */
export function addFleetFlags(command: Command): Command {
  return command
    .addOption(optionalRedisFlag('do the work on the fleet at this Redis'))
    .option('--wait', 'on the fleet, follow the run to its end');
}
