import { rowsFor } from '@pagemill/core';
import type { BackendSettings } from '@pagemill/use-cases';
import type { Command } from 'commander';
import { addOptionFlags, optionsOf } from './options.js';
import { corpusFlag, optionalRedisFlag } from './settings.js';

/** Those of the process, and those that hold for every page or run unless a request says otherwise. */
const ROWS = rowsFor('ingest').filter(
  ([name, { scope }]) => scope === 'process' || scope === 'host' || name === 'sites' || name === 'webhook',
);

/** For a command that works for other programs. */
export function addBackendFlags(command: Command): Command {
  command.addOption(corpusFlag()).addOption(optionalRedisFlag('hand the work to the fleet at this Redis'));
  return addOptionFlags(command, ROWS);
}

export async function backendOptionsOf(command: Command): Promise<BackendSettings> {
  const { to, redis } = command.opts();
  return { ...(await optionsOf(command, ROWS)), to, redis };
}
