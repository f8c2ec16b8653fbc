import { rowsFor } from '@pagemill/core';
import type { Command } from 'commander';
import { execute } from '../execute.js';
import { examples } from '../flags/examples.js';
import { addOptionFlags, optionsOf } from '../flags/options.js';
import { addEmbeddedFlags } from '../flags/run.js';
import { corpusFlag } from '../flags/settings.js';

export function define(command: Command): void {
  const rows = rowsFor('ingest');
  command.argument('<source...>', 'a URL, a file, an s3:// object, or - for standard input').addOption(corpusFlag());
  addEmbeddedFlags(addOptionFlags(command, rows))
    .addHelpText(
      'after',
      examples(
        'pagemill ingest urls.txt --to corpus',
        'pagemill ingest https://example.com/sitemap.xml --to s3://bucket/example',
        "pagemill ingest https://example.com/docs/ --crawl --match '/docs/**'",
      ),
    )
    .action(async (sources: string[]) =>
      execute('ingest', { ...(await optionsOf(command, rows)), sources }, command.opts()),
    );
}
