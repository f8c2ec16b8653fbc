import { openStore, type Problem, type Repair, type Store, verifyCorpus } from '@pagemill/corpus';
import { abortOnSignal, printable } from '@pagemill/service';
import { type List, withScratch } from '@pagemill/tables';
import type { Command } from 'commander';
import { Exit } from '../exit.js';
import { examples } from '../flags/examples.js';
import { allowPrivateFlag, corpusFlag } from '../flags/settings.js';
import { gathered, jsonLine, streamOutput } from '../stream-output.js';
import { formatCount } from '../terminal/figures.js';
import { say } from '../terminal/say.js';
import { describeRun } from '../terminal/summary.js';
import { describeProblems, describeVerdict } from '../terminal/verification.js';

interface Flags {
  to: string;
  repair?: boolean;
  allowPrivate?: boolean;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .addOption(corpusFlag())
    .option('--repair', 'rebuild the manifest, set strays aside, and fetch damaged documents again')
    .addOption(allowPrivateFlag())
    .option('--json', 'print the verdict as one JSON object')
    .addHelpText('after', examples('pagemill verify --to corpus', 'pagemill verify --repair'))
    .action((flags: Flags) => withScratch((scratch) => verify(flags, () => scratch.list())));
}

/** Every document may be a problem, so the lists are on disk. */
async function verify(flags: Flags, newList: () => List<Problem>): Promise<void> {
  const store = await openStore(flags.to);
  const found = await verifyCorpus(store, newList());
  const show = (lines: string[]): void => {
    if (!flags.json) for (const line of lines) console.log(printable(line));
  };
  show(describeProblems(found.problems));
  const repaired = flags.repair && (!found.ok || found.unfinishedBatch) ? await repair(store, flags) : undefined;
  const verdict = repaired ? await verifyCorpus(store, newList()) : found;
  if (repaired?.setAsideCount)
    show([`Moved ${formatCount(repaired.setAsideCount, 'file')} to ${store.location}/strays/`]);
  if (repaired && !verdict.ok) show(['Still wrong after the repair:', ...describeProblems(verdict.problems)]);
  show(describeVerdict(store, verdict, repaired !== undefined));
  const { problems, ...rest } = verdict;
  if (flags.json)
    await streamOutput(asJson({ ...rest, ...repaired }, { problems, ...(repaired && { found: found.problems }) }));
  if (!verdict.ok) process.exitCode = Exit.nothingDone;
}

async function* asJson(fields: object, lists: Record<string, List<Problem>>): AsyncGenerator<string> {
  yield jsonLine(fields).slice(0, -'}\n'.length);
  for (const [name, list] of Object.entries(lists)) {
    let count = 0;
    yield `,"${name}":[`;
    yield* gathered(list, (problem) => `${count++ > 0 ? ',' : ''}${jsonLine(problem).trimEnd()}`);
    yield ']';
  }
  yield '}\n';
}

async function repair(store: Store, { allowPrivate }: Flags): Promise<Repair> {
  const signal = abortOnSignal();
  const { repaired, refetched } = await (await import('@pagemill/use-cases')).repair(store, {
    allowPrivate,
    signal,
    onIndexing: (message) => say(`pagemill: ${message}`),
    onRefetch: (count) => say(`Fetching ${formatCount(count, 'page')} again.`),
  });
  if (refetched) describeRun(refetched).forEach(say);
  return repaired;
}
