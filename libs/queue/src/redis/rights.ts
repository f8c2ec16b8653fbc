import type { Redis } from 'ioredis';
import { BULL_PREFIX, PREFIX } from './keys.js';

const KEY = `${PREFIX}rights`;

/** The commands that pagemill and BullMQ send or call from Lua, by the fewest arguments that each takes. */
const COMMANDS_BY_ARITY = [
  'info time',
  'del exists get hgetall hlen incr llen lpop persist pttl rpop scard smembers type unlink xlen zcard zpopmin',
  'bzpopmin hdel hexists hget hmget hstrlen lindex lpos lpush pexpire pexpireat rename rpoplpush rpush sadd set sismember srem zrem zscore',
  'hincrby hmset hset lrange lrem lset ltrim xrange xtrim zadd zcount zrange zrangebyscore zremrangebyrank zremrangebyscore zrevrange zrevrangebyscore',
  'xadd',
];

const PROBES: [command: string, ...args: string[]][] = [
  ...COMMANDS_BY_ARITY.flatMap((names, arity) =>
    names.split(' ').map((name): [string, ...string[]] => [name, ...Array<string>(arity).fill(KEY)]),
  ),
  ['eval', '', '0'],
  ['evalsha', '', '0'],
  ['xread', 'STREAMS', KEY, '0'],
  ['exists', `${BULL_PREFIX}:rights`],
];

export const NEEDED_COMMANDS: string[] = [...new Set(['multi', 'discard', ...PROBES.map(([name]) => name)])];

/**
 * What this connection's user lacks, and how to grant it. Redis checks a command's rights as it joins a transaction,
 * so each is tried in one that is then discarded.
 */
export async function missingRights(client: Redis): Promise<string | undefined> {
  const refusalOf = ([name, ...args]: [string, ...string[]]): Promise<string | undefined> =>
    client.call(name, args).then(
      () => undefined,
      (error: Error) => (error.message.startsWith('NOPERM') ? error.message : undefined),
    );
  const lacking = (names: string[]): string =>
    `lacks the right to run ${names.join(', ')}; grant it with ACL SETUSER and ${names.map((name) => `+${name}`).join(' ')}`;

  if (await refusalOf(['discard'])) return lacking(['multi', 'discard']);
  try {
    await client.call('multi');
  } catch (error) {
    // Outside a transaction, the probes would be carried out.
    if ((error as Error).message.startsWith('NOPERM')) return lacking(['multi']);
    throw error;
  }
  const refusals = await Promise.all(PROBES.map(refusalOf));
  await client.call('discard');
  const commands = PROBES.filter((_, index) => refusals[index]?.includes(' to run ')).map(([name]) => name);
  if (commands.length > 0) return lacking([...new Set(commands)]);
  return refusals.some(Boolean)
    ? `may not read and write pagemill's keys; grant it with ACL SETUSER and ~${PREFIX}*`
    : undefined;
}
