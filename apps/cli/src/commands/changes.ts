import { values } from '@pagemill/core';
import { openStore, readChanges, requireCorpus } from '@pagemill/corpus';
import type { Command } from 'commander';
import { parserOf } from '../flags/flag.js';
import { corpusFlag, examples } from '../flags/settings.js';
import { jsonLine, streamOutput } from '../stream-output.js';
import { say } from '../terminal/say.js';

interface Flags {
  to: string;
  since?: number;
  follow?: boolean;
}

export function define(command: Command): void {
  command
    .addOption(corpusFlag())
    .option('--since <seq>', 'only the changes above this seq', parserOf(values.wholeNumber(0)))
    .option('-f, --follow', 'wait for more at the end')
    .option('--json', 'no effect: the output is always JSON Lines')
    .addHelpText('after', examples('pagemill changes --to corpus --since 1200', 'pagemill changes --follow'))
    .action((flags: Flags) => streamOutput(lines(flags)));
}

async function* lines({ to, since = 0, follow }: Flags): AsyncGenerator<string> {
  const store = await openStore(to);
  await requireCorpus(store);
  const feed = readChanges(store, { since, follow });
  let next = await feed.next();
  for (; !next.done; next = await feed.next()) yield next.value.map(jsonLine).join('');
  if (since > next.value) say(`pagemill: --since ${since} is past the last change, ${next.value}`);
}
