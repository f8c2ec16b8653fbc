/** The flags that say where a command works. They belong to the command line alone. */
import { OPTIONS, values } from '@pagemill/core';
import type { Option } from 'commander';
import { setting } from './flag.js';
import { optionFlag } from './options.js';

const corpus = (): Option => setting('--to', 'a folder or s3://bucket/prefix', values.text('corpus'));

/** `--to`, for the commands that work on `./corpus` unless told otherwise. */
export function corpusFlag(): Option {
  return corpus().default('./corpus');
}

/** `--to` on the fleet, where a corpus must be named. */
export function fleetCorpusFlag(): Option {
  return corpus().makeOptionMandatory();
}

/** `--redis`, for a command that can do without. */
export function optionalRedisFlag(help: string): Option {
  return setting('--redis', help, values.text('url'));
}

export function redisFlag(): Option {
  return optionalRedisFlag("the fleet's Redis").default('redis://127.0.0.1:6379');
}

export function allowPrivateFlag(): Option {
  return optionFlag(['allowPrivate', OPTIONS.allowPrivate]);
}

export function portFlag(help: string): Option {
  return setting('--port', `${help}; 0 picks a free port`, values.wholeNumber(0, 65_535));
}

export function bindFlag(): Option {
  return setting('--bind', 'the address that --port listens on', values.text('address')).default('127.0.0.1');
}

export function allowHostFlag(): Option {
  const names = {
    ...values.listOf(values.text('names')),
    parse: (list: string, earlier: string[] = []): string[] => [
      ...earlier,
      ...list.split(',').map((name) => name.trim()),
    ],
  };

  return setting('--allow-host', 'DNS names that this server may be reached under, with commas', names);
}
