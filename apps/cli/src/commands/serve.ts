import { DEFAULT_SERVER_PORT, runServer } from '@pagemill/server';
import type { Command } from 'commander';
import { addBackendFlags, backendOptionsOf } from '../flags/backend.js';
import { examples } from '../flags/examples.js';
import { logLevelFlag } from '../flags/log-level.js';
import { allowHostFlag, bindFlag, portFlag } from '../flags/settings.js';
import { say } from '../terminal/say.js';

export function define(command: Command): void {
  command
    .addOption(portFlag('the API, MCP and the dashboard').default(DEFAULT_SERVER_PORT))
    .addOption(bindFlag())
    .addOption(allowHostFlag())
    .addOption(logLevelFlag());
  addBackendFlags(command)
    .addHelpText('after', '\nCallers send PAGEMILL_TOKEN as a bearer token. With none set, one is made and printed.')
    .addHelpText(
      'after',
      examples('pagemill serve --to corpus', 'pagemill serve --to s3://bucket/corpus --redis redis://127.0.0.1:6379'),
    )
    .action(async ({ port, bind, allowHost, logLevel }) =>
      runServer({ ...(await backendOptionsOf(command)), port, bind, allowHosts: allowHost, logLevel }, say),
    );
}
