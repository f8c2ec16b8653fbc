import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { removeCommand, retryCommand, serviceCommand } from '../src/commands.js';
import { moment } from '../src/dashboard/format.js';
import { fleetAccess } from '../src/monitor/access.js';

const place = { corpus: '/my corpus', access: { via: 'command' }, base: 'http://localhost/' } as const;

/** The arguments that a shell gives the command. */
function wordsOf(command = '') {
  const script = `REDIS_PASSWORD=secret; pagemill() { printf '%s\\0' "$@"; }; ${command}`;
  return execFileSync('sh', ['-c', script], { encoding: 'utf8' }).split('\0').slice(0, -1);
}

test('a shell reads each URL of a command as it is', () => {
  const urls = ["it's", '$(echo x)', '`echo x`', 'a;b&c|d', '*?[a]', '"\\', 'a\nb', '!#~'].map(
    (end) => `http://a/${end}`,
  );
  const flags = urls.flatMap((url) => ['--url', url]);
  expect(wordsOf(removeCommand(place, urls))).toEqual(['remove', ...flags, '--to', '/my corpus']);
});

test('a held removal is confirmed for its host alone', () => {
  expect(wordsOf(retryCommand(place, 'r', 'removal-held', '[::1]:80')).join(' ')).toBe(
    'retry --run r --reason removal-held --host [::1]:80 --confirm-removals [::1]:80 --to /my corpus',
  );
  expect(retryCommand(place, 'r', 'removal-held')).not.toContain('confirm');
});

test.each([
  ['redis://[::1]:6379/2', 'redis://[::1]:6379/2'],
  ['redis://:hidden@host', 'redis://:secret@host'],
  ['rediss://mill:hid%40den@host:1/0', 'rediss://mill:secret@host:1/0'],
  ['redis://host?password=hidden', 'redis://:secret@host'],
])('a command for %s takes any password from the environment', (given, reached) => {
  const access = fleetAccess(given);
  expect(JSON.stringify(access)).not.toContain('hid');
  expect(wordsOf(serviceCommand({ ...place, access }, 'worker'))).toEqual(['worker', '--redis', reached]);
});

test('a time on another day shows the day', () => {
  const now = new Date(2027, 0, 2, 23, 0).getTime();
  expect(moment(now + 30 * 60_000, now)).toBe('23:30');
  expect(moment(now + 90 * 60_000, now)).toMatch(/^Sun,? 3 Jan, 00:30$/);
  expect(moment(now - 48 * 3600_000, now)).toMatch(/31 Dec 2026, 23:00$/);
});
