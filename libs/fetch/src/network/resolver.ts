import dns from 'node:dns';
import { isIP } from 'node:net';
import type { Countdown } from '../countdown.js';
import { FetchError, failure, lastingFailure } from '../fetched.js';
import { type DnsAnswer, queryDns } from './dns-query.js';
import { parseHosts, parseSearchRules, type ResolverFiles, SYSTEM_FILES, watched } from './system-config.js';

const MAX_NAMES = 20_000;
const MIN_TTL_MS = 5000;
const MAX_TTL_MS = 5 * 60_000;
/** How many calls of `dns.lookup` Node runs at once. */
const SYSTEM_LOOKUPS = 2;
/** RFC 6761 gives these names to this machine, whatever DNS says. */
const LOCALHOST = /(?:^|\.)localhost\.?$/;

const CAUSES = {
  'no-address': 'it has no address',
  'server-error': 'the DNS server failed',
  silence: 'no DNS server answered',
  cancelled: 'the lookup was cancelled',
};

export function unresolved(host: string, kind: keyof typeof CAUSES): FetchError {
  return new FetchError(failure('dns', `${host} could not be resolved: ${CAUSES[kind]}`, { host: 'unreachable' }));
}

/** Runs one task for a key at a time, and gives its result to all who ask meanwhile. */
function singleFlight<Value>(
  running: Map<string, Promise<Value>>,
  key: string,
  task: () => Promise<Value>,
): Promise<Value> {
  const result = running.get(key) ?? task().finally(() => running.delete(key));
  running.set(key, result);
  return result;
}

/** Turns names into addresses: by the hosts file, then by DNS with the search domains, and last by the system. */
export class NameResolver {
  readonly #cache = new Map<string, { addresses: string[]; expiresAt: number }>();
  readonly #atDns = new Map<string, Promise<DnsAnswer>>();
  readonly #atSystem = new Map<string, Promise<string[] | undefined>>();
  readonly #queries = new Set<{ cancel(): void }>();
  readonly #hosts: () => Map<string, string[]>;
  readonly #searchRules: () => (host: string) => string[];
  readonly #servers?: string[];
  #hasHeardDns = false;

  constructor(env: NodeJS.ProcessEnv, files: ResolverFiles = SYSTEM_FILES) {
    this.#hosts = watched(files.hosts, parseHosts);
    this.#searchRules = watched(files.resolvConf, (text) => parseSearchRules(text, env));
    this.#servers = env.PAGEMILL_DNS_SERVERS?.match(/[^\s,]+/g) ?? undefined;
  }

  /** Throws `FetchError`. The `countdown` stops while the lookup waits behind others. */
  async resolve(host: string, countdown?: Countdown): Promise<string[]> {
    if (isIP(host)) return [host];
    const cached = this.#cache.get(host);
    if (cached && cached.expiresAt > performance.now()) return cached.addresses;
    const listed = this.#hosts().get(host.replace(/\.$/, ''));
    if (listed) return listed;
    if (LOCALHOST.test(host)) return ['127.0.0.1', '::1'];

    const answer = await singleFlight(this.#atDns, host, () => this.#askDns(host));
    if (answer.kind === 'found') return this.#keep(host, answer.addresses, answer.ttlMs);
    if (answer.kind === 'cancelled' || !this.#systemMayKnow(host, answer)) throw unresolved(host, answer.kind);
    const isQueued = this.#atSystem.size - Number(this.#atSystem.has(host)) >= SYSTEM_LOOKUPS;
    const asked = singleFlight(this.#atSystem, host, () => askSystem(host));
    const addresses = await (isQueued && countdown ? countdown.except(asked) : asked);
    if (!addresses) throw unresolved(host, answer.kind);
    return this.#keep(host, addresses, MIN_TTL_MS);
  }

  /** For addresses that could not be reached: the host may have moved, or one family's answer may have been lost. */
  forget(host: string): void {
    this.#cache.delete(host);
  }

  /** For when no request is left to want them: queries under way would keep the process alive. */
  cancel(): void {
    for (const query of this.#queries) query.cancel();
    this.#atDns.clear();
  }

  async #askDns(host: string): Promise<DnsAnswer> {
    let outcome: DnsAnswer = { kind: 'no-address' };
    for (const name of this.#searchRules()(host)) {
      const query = this.#query(name);
      this.#queries.add(query);
      const answer = await query.answer;
      this.#queries.delete(query);
      if (answer.kind === 'silence' || answer.kind === 'cancelled') return answer;
      this.#hasHeardDns = true;
      if (answer.kind === 'found') return answer;
      if (answer.kind === 'server-error') outcome = answer;
    }
    return outcome;
  }

  #query(name: string): ReturnType<typeof queryDns> {
    try {
      return queryDns(name, this.#servers);
    } catch {
      const message = 'PAGEMILL_DNS_SERVERS must list IP addresses, each with an optional port';
      throw new FetchError(lastingFailure('dns', message));
    }
  }

  /**
   * The system also knows local names and, outside Linux, a VPN's. But it is slow and serves two at a time, so it is
   * kept from the dead names that every long list has.
   */
  #systemMayKnow(host: string, { kind }: DnsAnswer): boolean {
    if (this.#servers) return false;
    if (!host.includes('.') || /\.local\.?$/.test(host)) return true;
    return kind === 'silence' ? !this.#hasHeardDns : kind === 'no-address' && process.platform !== 'linux';
  }

  #keep(host: string, addresses: string[], ttlMs: number): string[] {
    this.#cache.delete(host);
    if (this.#cache.size >= MAX_NAMES) this.#cache.delete(this.#cache.keys().next().value as string);
    const expiresAt = performance.now() + Math.min(Math.max(ttlMs, MIN_TTL_MS), MAX_TTL_MS);
    this.#cache.set(host, { addresses, expiresAt });
    return addresses;
  }
}

function askSystem(host: string): Promise<string[] | undefined> {
  return dns.promises.lookup(host, { all: true }).then(
    (found) => found.map(({ address }) => address),
    () => undefined,
  );
}
