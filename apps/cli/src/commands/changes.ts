import { values } from '@pagemill/core';
import { type Filter, filterChanges, matcherOf, openStore, readChanges, requireCorpus } from '@pagemill/corpus';
import type { Command } from 'commander';
import { examples } from '../flags/examples.js';
import { addFilterFlags, filterOf } from '../flags/filter.js';
import { parserOf } from '../flags/flag.js';
import { corpusFlag } from '../flags/settings.js';
import { jsonLine, streamOutput } from '../stream-output.js';
import { say } from '../terminal/say.js';

interface Flags extends Filter {
  to: string;
  since?: number;
  follow?: boolean;
}

export function define(command: Command): void {
  addFilterFlags(command)
    .addOption(corpusFlag())
    .option('--since <seq>', 'only the changes above this seq', parserOf(values.wholeNumber(0)))
    .option('-f, --follow', 'wait for more at the end')
    .option('--json', 'no effect: the output is always JSON Lines')
    .addHelpText('after', examples('pagemill changes --to corpus --since 1200', 'pagemill changes --follow'))
    .action((flags: Flags) => streamOutput(lines(flags)));
}

async function* lines({ to, since = 0, follow, ...filter }: Flags): AsyncGenerator<string> {
  const store = await openStore(to);
  await requireCorpus(store);
  const matches = matcherOf(await filterOf(store, filter));
  const feed = readChanges(store, { since, follow });
  let next = await feed.next();
  for (; !next.done; next = await feed.next()) yield filterChanges(next.value, matches).map(jsonLine).join('');
  if (since > next.value) say(`pagemill: --since ${since} is past the last change, ${next.value}`);
}
