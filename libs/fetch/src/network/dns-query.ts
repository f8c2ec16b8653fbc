import dns, { type RecordWithTtl } from 'node:dns';
import { Countdown } from '../countdown.js';

export type DnsAnswer =
  | { kind: 'found'; addresses: string[]; ttlMs: number }
  /** `no-address` is the servers' word on the name. After `server-error` and `silence` it may yet exist. */
  | { kind: 'no-address' | 'server-error' | 'silence' | 'cancelled' };

const DNS_TIMEOUT_MS = 8000;
/** Some servers never answer for IPv6. RFC 8305 waits this long for the second family. */
const IPV6_WAIT_MS = 50;

const KINDS: Record<string, 'no-address' | 'silence'> = {
  ENOTFOUND: 'no-address',
  ENODATA: 'no-address',
  EBADNAME: 'no-address',
  ETIMEOUT: 'silence',
  ECANCELLED: 'silence',
  ECONNREFUSED: 'silence',
};

/**
 * Asks DNS servers for a name's addresses of both families. Unlike `dns.lookup`, this takes no thread, so any number
 * run side by side. Each has a resolver of its own: a shared socket would drop answers that come in a burst.
 */
export function queryDns(name: string, servers?: string[]): { answer: Promise<DnsAnswer>; cancel(): void } {
  const resolver = new dns.promises.Resolver({ timeout: 1000, tries: 4 });
  if (servers) resolver.setServers(servers);
  const stop = (): void => resolver.cancel();
  const countdown = new Countdown(DNS_TIMEOUT_MS, stop);
  const errors: string[] = [];
  let isCancelled = false;
  const none = (error: NodeJS.ErrnoException): RecordWithTtl[] => {
    errors.push(error.code ?? '');
    return [];
  };

  async function ask(): Promise<DnsAnswer> {
    countdown.run();
    const askedForIPv6 = resolver.resolve6(name, { ttl: true }).catch(none);
    const ipv4 = await resolver.resolve4(name, { ttl: true }).catch(none);
    const timer = ipv4.length > 0 ? setTimeout(stop, IPV6_WAIT_MS) : undefined;
    const records = [...ipv4, ...(await askedForIPv6)];
    clearTimeout(timer);
    countdown.pause();
    if (isCancelled) return { kind: 'cancelled' };
    if (records.length === 0) {
      const kinds = errors.map((code) => KINDS[code] ?? 'server-error');
      return { kind: kinds.find((kind) => kind !== 'no-address') ?? 'no-address' };
    }
    const ttlMs = 1000 * Math.min(...records.map(({ ttl }) => ttl));
    return { kind: 'found', addresses: records.map(({ address }) => address), ttlMs };
  }
  return {
    answer: ask(),
    cancel(): void {
      isCancelled = true;
      stop();
    },
  };
}
