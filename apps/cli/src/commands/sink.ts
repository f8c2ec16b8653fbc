import { values } from '@pagemill/core';
import { DEFAULT_PORT, runSink, type SinkSettings } from '@pagemill/sink';
import type { Command } from 'commander';
import { setting } from '../flags/flag.js';
import { logLevelFlag } from '../flags/log-level.js';
import { allowPrivateFlag, bindFlag, examples, fleetCorpusFlag, portFlag, redisFlag } from '../flags/settings.js';

const names = {
  ...values.listOf(values.text('names')),
  parse: (list: string, earlier: string[] = []): string[] => [
    ...earlier,
    ...list.split(',').map((name) => name.trim()),
  ],
};

export function define(command: Command): void {
  command
    .addOption(fleetCorpusFlag())
    .addOption(redisFlag())
    .addOption(portFlag(`the dashboard, /metrics, /healthz and /readyz (default: ${DEFAULT_PORT} if it is free)`))
    .addOption(bindFlag())
    .addOption(setting('--allow-host', 'DNS names that the dashboard may be opened under, with commas', names))
    .addOption(allowPrivateFlag())
    .addOption(logLevelFlag())
    .addHelpText('after', examples('pagemill sink --to s3://bucket/corpus --redis redis://127.0.0.1:6379'))
    .action(({ allowHost, ...flags }: SinkSettings & { allowHost?: string[] }) =>
      runSink({ ...flags, allowHosts: allowHost }),
    );
}
