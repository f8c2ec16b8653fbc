import { values } from '@pagemill/core';
import type { Command } from 'commander';
import { flag } from './flag.js';

/** The flags of a corpus's `Filter`. */
export function addFilterFlags(command: Command): Command {
  const flags = [
    flag('--source', 'only documents that this source lists; repeatable', values.listOf(values.text('name'))),
    flag('--host', 'only documents of this host; repeatable', values.listOf(values.host)),
    flag('--meta', 'only documents with this value; repeatable', values.fields),
  ];
  for (const option of flags) command.addOption(option.helpGroup('Which documents:'));
  return command;
}
