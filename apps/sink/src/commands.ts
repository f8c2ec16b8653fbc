/** Commands to paste into a POSIX shell. */
import { inFlags, type Reason } from '@pagemill/core';
import type { Access } from './overview.js';

export interface Place {
  corpus: string;
  access: Access;
  /** Where the dashboard is served, ending in a slash. */
  base: string;
}

function quote(word: string): string {
  return /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

function redisFlag(access: Access): string[] {
  if (access.via !== 'fleet') return [];
  if (!access.hasPassword) return ['--redis', quote(access.redis)];
  const [, user, rest] = /^(\w+:\/\/(?:[^@]*(?=@))?)@?(.*)$/.exec(access.redis) ?? [];
  return ['--redis', `${quote(`${user}:`)}"$REDIS_PASSWORD"${quote(`@${rest}`)}`];
}

function pagemill({ corpus, access }: Place, ...words: string[]): string {
  return ['pagemill', ...[...words, '--to', corpus].map(quote), ...redisFlag(access)].join(' ');
}

function post({ base }: Place, path: string, body: object): string {
  const token = '"Authorization: Bearer $PAGEMILL_TOKEN"';
  return `curl ${quote(`${base}api/${path}`)} -H ${token} -d ${quote(JSON.stringify(body))}`;
}

export function ingestCommand(place: Place): string {
  if (place.access.via === 'server') return post(place, 'runs', { sources: ['https://example.com/'] });
  return pagemill(place, place.access.via === 'fleet' ? 'enqueue' : 'ingest', 'urls.txt');
}

export function serviceCommand(place: Place, role: 'sink' | 'worker' | 'producer'): string | undefined {
  if (place.access.via !== 'fleet') return undefined;
  return role === 'sink' ? pagemill(place, role) : ['pagemill', role, ...redisFlag(place.access)].join(' ');
}

export function refreshCommand(place: Place): string {
  return place.access.via === 'server' ? post(place, 'refresh', {}) : pagemill(place, 'refresh');
}

/** A server has no route for this. */
export function removeCommand(place: Place, urls: string[], ...flags: string[]): string {
  return pagemill(place, 'remove', ...flags, ...urls.flatMap((url) => ['--url', url]));
}

/** What a guard held is confirmed for one host at a time, and so only where `host` is given. */
export function retryCommand(place: Place, run: string, reason: Reason, host?: string): string {
  const options = {
    reason,
    host,
    render: reason === 'script-only' ? 'auto' : undefined,
    confirmRemovals: reason === 'removal-held' && host ? [host] : undefined,
    confirmChanges: reason === 'change-held' && host ? [host] : undefined,
  };
  if (place.access.via === 'server') return post(place, `runs/${run}/retry`, options);
  const flags = Object.entries(options).flatMap(([name, value]) => (value ? [inFlags(`\`${name}\``), `${value}`] : []));
  return pagemill(place, 'retry', '--run', run, ...flags);
}
