#!/usr/bin/env node
import { existsSync } from 'node:fs';
import { OptionError } from '@pagemill/core';
import { Command } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import { define as definePage } from './commands/page.js';
import { Exit, reportFailure } from './exit.js';

interface Subcommand {
  summary: string;
  load(): Promise<{ define(command: Command): void }>;
}

/** Only the command that is named gets loaded, so one URL to stdout never pays for Redis or S3. */
const COMMANDS: Record<string, Subcommand> = {
  crawl: { summary: 'print the pages of a site', load: () => import('./commands/crawl.js') },
  ingest: { summary: 'turn lists, sitemaps, feeds or sites into a corpus', load: () => import('./commands/ingest.js') },
  refresh: { summary: 'bring a corpus up to date', load: () => import('./commands/refresh.js') },
  retry: { summary: "try a run's failures again", load: () => import('./commands/retry.js') },
  remove: { summary: 'delete documents, and keep them out', load: () => import('./commands/remove.js') },
  undo: { summary: 'take back what a run did', load: () => import('./commands/undo.js') },
  cancel: { summary: "drop a run's waiting work", load: () => import('./commands/cancel.js') },
  status: { summary: 'show runs, failures, or one URL', load: () => import('./commands/status.js') },
  changes: { summary: 'print the change feed', load: () => import('./commands/changes.js') },
  export: { summary: 'write a corpus out for an indexer', load: () => import('./commands/export.js') },
  verify: { summary: 'check a corpus, and repair it', load: () => import('./commands/verify.js') },
  serve: { summary: 'serve an HTTP API, MCP and the dashboard', load: () => import('./commands/serve.js') },
  mcp: { summary: 'serve MCP on standard input and output', load: () => import('./commands/mcp.js') },
  enqueue: { summary: 'hand sources to the fleet', load: () => import('./commands/enqueue.js') },
  worker: { summary: 'fetch and extract for the fleet', load: () => import('./commands/worker.js') },
  sink: { summary: "write the fleet's corpus, with a dashboard", load: () => import('./commands/sink.js') },
  producer: { summary: "fire the fleet's schedules", load: () => import('./commands/producer.js') },
  schedule: { summary: 'add, list or remove schedules', load: () => import('./commands/schedule.js') },
};

async function main(args: string[]): Promise<void> {
  if (args[0] === 'help') return main([...args.slice(1), '--help']);
  const [name] = args;
  const subcommand = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  const command = new Command(subcommand ? `pagemill ${name}` : 'pagemill').exitOverride().configureOutput({
    outputError: (text, write) => write(text.replace(/^error:/, 'pagemill:')),
  });
  if (subcommand) {
    (await subcommand.load()).define(command.description(subcommand.summary));
  } else {
    const lines = Object.entries(COMMANDS).map(([each, { summary }]) => `  ${each.padEnd(10)}${summary}`);
    command.version(manifest.version).addHelpText('after', `\nCommands (each takes --help):\n${lines.join('\n')}`);
    definePage(command);
    if (args.length === 0) command.help({ error: true });
    if (/^[a-z]+$/.test(name) && name !== 'localhost' && !existsSync(name))
      throw new OptionError(`${name} is not a command or a file; pagemill --help lists the commands`);
  }
  await command.parseAsync(subcommand ? args.slice(1) : args, { from: 'user' });
}

// A reader that has had enough, such as head, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) =>
  process.exit(error.code === 'EPIPE' ? Exit.done : reportFailure(error)),
);

await main(process.argv.slice(2)).catch((error: unknown) => process.exit(reportFailure(error)));
