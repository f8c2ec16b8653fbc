import { runMcp } from '@pagemill/server';
import type { Command } from 'commander';
import { addBackendFlags, backendOptionsOf } from '../flags/backend.js';
import { examples } from '../flags/examples.js';
import { say } from '../terminal/say.js';

export function define(command: Command): void {
  addBackendFlags(command)
    .addHelpText('after', examples('pagemill mcp --to ~/corpus'))
    .action(async () => runMcp(await backendOptionsOf(command), (problem) => say(`pagemill: ${problem}`)));
}
