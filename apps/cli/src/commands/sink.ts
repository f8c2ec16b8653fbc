import { DEFAULT_PORT, runSink, type SinkSettings } from '@pagemill/sink';
import type { Command } from 'commander';
import { examples } from '../flags/examples.js';
import { logLevelFlag } from '../flags/log-level.js';
import { allowHostFlag, allowPrivateFlag, bindFlag, fleetCorpusFlag, portFlag, redisFlag } from '../flags/settings.js';

export function define(command: Command): void {
  command
    .addOption(fleetCorpusFlag())
    .addOption(redisFlag())
    .addOption(portFlag(`the dashboard, /metrics, /healthz and /readyz (default: ${DEFAULT_PORT} if it is free)`))
    .addOption(bindFlag())
    .addOption(allowHostFlag())
    .addOption(allowPrivateFlag())
    .addOption(logLevelFlag())
    .addHelpText('after', '\nThe index of a corpus in S3 is kept under PAGEMILL_CACHE (default: ~/.cache/pagemill).')
    .addHelpText('after', examples('pagemill sink --to s3://bucket/corpus --redis redis://127.0.0.1:6379'))
    .action(({ allowHost, ...flags }: SinkSettings & { allowHost?: string[] }) =>
      runSink({ ...flags, allowHosts: allowHost }),
    );
}
