import { values } from '@pagemill/core';
import { LOG_LEVELS } from '@pagemill/service';
import type { Option } from 'commander';
import { setting } from './flag.js';

export function logLevelFlag(): Option {
  return setting('--log-level', 'debug logs every page', values.text('level')).choices(LOG_LEVELS).default('info');
}
