import { resolve } from 'node:path';
import { values } from '@pagemill/core';
import { type Filter, readSources, type Store } from '@pagemill/corpus';
import { normalizeUrl, parseUrl } from '@pagemill/sources';
import type { Command } from 'commander';
import { say } from '../terminal/say.js';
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

/** A source may be typed as it was for `ingest`. One that is unknown is no error: it may have been removed since. */
export async function filterOf(store: Store, { source, host, meta }: Filter): Promise<Filter> {
  if (source === undefined) return { host, meta };
  const known = (await readSources(store, true)).map(({ name }) => name);
  const nameOf = (typed: string): string => {
    const url = parseUrl(typed);
    const spellings = [typed, resolve(typed), ...(url ? [normalizeUrl(url)] : [])];
    const name = spellings.find((each) => known.includes(each));
    if (name === undefined) say(`pagemill: the corpus has no source named ${typed} now`);
    return name ?? typed;
  };
  return { source: [source].flat().map(nameOf), host, meta };
}
