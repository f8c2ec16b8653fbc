import { OptionError, values } from '@pagemill/core';
import {
  DEFAULT_CHUNK_SIZE,
  exportBedrock,
  exportLlms,
  exportRecords,
  type Filter,
  LEAST_CHUNK_SIZE,
  LEAST_CHUNK_TOKENS,
  openStore,
  requireCorpus,
} from '@pagemill/corpus';
import { printable } from '@pagemill/service';
import { type Command, Option } from 'commander';
import { Exit } from '../exit.js';
import { examples } from '../flags/examples.js';
import { addFilterFlags, filterOf } from '../flags/filter.js';
import { parserOf } from '../flags/flag.js';
import { corpusFlag } from '../flags/settings.js';
import { gathered, jsonLine, streamOutput } from '../stream-output.js';
import { formatCount } from '../terminal/figures.js';
import { say } from '../terminal/say.js';

const FORMATS = ['documents', 'chunks', 'llms.txt', 'llms-full.txt', 'bedrock'] as const;
const MAX_DAMAGE_SHOWN = 20;

interface Flags extends Filter {
  to: string;
  format: (typeof FORMATS)[number];
  output?: string;
  since?: number;
  chunkSize?: number;
  chunkTokens?: number;
  chunkOverlap?: number;
  links: boolean;
  title?: string;
}

export function define(command: Command): void {
  addFilterFlags(command)
    .addOption(corpusFlag())
    .addOption(
      new Option('-f, --format <format>', 'documents and chunks are JSON Lines').choices(FORMATS).default('documents'),
    )
    .option('-o, --output <place>', 'a file; for bedrock, the folder or s3:// prefix to keep in step')
    .option(
      '--since <seq>',
      'only what changed above this seq, with removals and the next cursor',
      parserOf(values.wholeNumber(0)),
    )
    .option(
      '--chunk-size <n>',
      `the most characters in a chunk (default: ${DEFAULT_CHUNK_SIZE})`,
      parserOf(values.wholeNumber(LEAST_CHUNK_SIZE)),
    )
    .option(
      '--chunk-tokens <n>',
      'the most cl100k tokens in a chunk, in place of --chunk-size',
      parserOf(values.wholeNumber(LEAST_CHUNK_TOKENS)),
    )
    .option(
      '--chunk-overlap <n>',
      "how much of a chunk may repeat the one before, in the limit's unit (default: 0)",
      parserOf(values.wholeNumber(0)),
    )
    .option('--no-links', "keep links' text and images' descriptions, and drop their addresses")
    .option('--title <title>', 'the heading of llms.txt and llms-full.txt')
    .addHelpText(
      'after',
      examples(
        'pagemill export --to corpus > documents.jsonl',
        'pagemill export -f chunks --chunk-tokens 512 --no-links --since 1200',
        'pagemill export -f llms.txt -o llms.txt',
        'pagemill export -f bedrock -o s3://bucket/knowledge',
      ),
    )
    .action(exportCorpus);
}

function checkFlags({ format, output, since, chunkSize, chunkTokens, chunkOverlap, links, title }: Flags): void {
  const refuseIf = (isWrong: boolean, message: string): void => {
    if (isWrong) throw new OptionError(message);
  };
  const isLlms = format.startsWith('llms');
  for (const [name, value] of Object.entries({ size: chunkSize, tokens: chunkTokens, overlap: chunkOverlap }))
    refuseIf(value !== undefined && format !== 'chunks', `--chunk-${name} needs --format chunks`);
  refuseIf(chunkSize !== undefined && chunkTokens !== undefined, 'give --chunk-size or --chunk-tokens, not both');
  refuseIf(
    (chunkOverlap ?? 0) > (chunkTokens ?? chunkSize ?? DEFAULT_CHUNK_SIZE) / 2,
    "--chunk-overlap may be at most half of a chunk's limit",
  );
  refuseIf(!links && format !== 'chunks' && format !== 'documents', '--no-links needs --format documents or chunks');
  refuseIf(title !== undefined && !isLlms, '--title needs --format llms.txt or llms-full.txt');
  refuseIf(since !== undefined && isLlms, `${format} always covers the whole corpus; drop --since`);
  if (format === 'bedrock') {
    refuseIf(!output || output === '-', '--format bedrock needs -o with a folder or s3://bucket/prefix');
    refuseIf(since !== undefined, 'a Bedrock export keeps its own cursor; drop --since');
  } else
    refuseIf(/^s3:/i.test(output ?? ''), `-o takes a file for --format ${format}; pipe to "aws s3 cp - ${output}"`);
}

async function exportCorpus(flags: Flags): Promise<void> {
  checkFlags(flags);
  const { to, format, output } = flags;
  const store = await openStore(to);
  await requireCorpus(store);
  const options = { ...flags, ...(await filterOf(store, flags)) };
  let damaged = 0;
  const onDamage = (url: string): void => {
    if (++damaged <= MAX_DAMAGE_SHOWN) say(`pagemill: the document of ${url} is missing or altered`);
  };
  const onTooLarge = (url: string): void => {
    say(`pagemill: left out ${url}, whose meta is more than Bedrock takes`);
    process.exitCode = Exit.tooManyFailed;
  };
  if (format === 'bedrock') {
    const target = await openStore(output ?? '');
    const { written, removed } = await exportBedrock(store, target, { ...options, onDamage, onTooLarge });
    say(
      `Wrote ${formatCount(written, 'document')} and removed ${formatCount(removed)}; the data source is ${target.location}/docs/`,
    );
  } else if (format === 'documents' || format === 'chunks') {
    const { cursor, records } = await exportRecords(store, { ...options, format, onDamage });
    await streamOutput(gathered(records, jsonLine), output);
    say(`Exported up to change ${cursor}; for what changes next, use --since ${cursor}`);
  } else {
    const texts = exportLlms(store, { ...options, full: format === 'llms-full.txt', onDamage });
    const isShown = process.stdout.isTTY && (output ?? '-') === '-';
    await streamOutput(
      gathered(texts, (text) => (isShown ? text.replace(/[^\n\t]+/g, printable) : text)),
      output,
    );
  }
  if (damaged === 0) return;
  say(`pagemill: left out ${formatCount(damaged, 'damaged document')}; run pagemill verify --repair`);
  process.exitCode = Exit.tooManyFailed;
}
