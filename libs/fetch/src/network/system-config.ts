import { readFileSync, statSync } from 'node:fs';
import { isIP } from 'node:net';

/** The files in which the system says how names are resolved. */
export interface ResolverFiles {
  hosts: string;
  resolvConf: string;
}

export const SYSTEM_FILES: ResolverFiles = {
  hosts: process.platform === 'win32' ? `${process.env.SystemRoot}\\System32\\drivers\\etc\\hosts` : '/etc/hosts',
  resolvConf: '/etc/resolv.conf',
};

/** A file's parsed content, read again whenever it has changed. A missing file is an empty one. */
export function watched<Value>(path: string, parse: (text: string) => Value): () => Value {
  let version: string | undefined;
  let value = parse('');
  return () => {
    try {
      const stats = statSync(path, { throwIfNoEntry: false });
      const latest = stats && `${stats.mtimeMs} ${stats.size}`;
      if (version !== latest) value = parse(stats ? readFileSync(path, 'utf8') : '');
      version = latest;
    } catch {
      // What was last read stands while the file can't be.
    }
    return value;
  };
}

function wordsByLine(text: string): string[][] {
  return text.split('\n').map((line) =>
    line
      .replace(/[#;].*/, '')
      .trim()
      .toLowerCase()
      .split(/\s+/),
  );
}

export function parseHosts(text: string): Map<string, string[]> {
  const hosts = new Map<string, string[]>();
  for (const [address, ...names] of wordsByLine(text)) {
    // macOS lists localhost at a link-local address too, with a zone.
    if (names.length === 0 || !isIP(address) || address.includes('%')) continue;
    for (const name of names) hosts.set(name, [...(hosts.get(name) ?? []), address]);
  }
  return hosts;
}

/** The names to try for a host, in the order of resolv.conf(5). */
export function parseSearchRules(resolvConf: string, env: NodeJS.ProcessEnv): (host: string) => string[] {
  const listed = wordsByLine(resolvConf).findLast(([keyword]) => keyword === 'search' || keyword === 'domain');
  const domains = (env.LOCALDOMAIN?.split(/\s+/) ?? listed?.slice(1) ?? []).filter((domain) => domain.length > 1);
  const ndots = Number(/\bndots:(\d+)/.exec(`${env.RES_OPTIONS} ${resolvConf.match(/^options.*/gm)}`)?.[1] ?? 1);
  return (host) => {
    if (host.endsWith('.')) return [host];
    const searched = domains.map((domain) => `${host}.${domain}`);
    return host.split('.').length > ndots ? [host, ...searched] : [...searched, host];
  };
}

/** Node raises its limit as far as it may at start. Only Linux tells the result, and only there is it often low. */
export function openFileLimit(): number {
  const parse = (text: string): number => Number(/^Max open files\s+(\d+)/m.exec(text)?.[1] ?? Infinity);
  return watched('/proc/self/limits', parse)();
}
