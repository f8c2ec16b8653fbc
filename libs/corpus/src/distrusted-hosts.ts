import { orDamage } from './errors.js';
import { readJson, toJson } from './json.js';
import { DISTRUSTED_HOSTS } from './layout.js';
import type { Writer } from './writer-port.js';

/** The hosts whose validators have been seen to hide an edit. */
export class DistrustedHosts {
  private constructor(
    private readonly writer: Writer,
    private readonly hosts: Set<string>,
  ) {}

  /** A list that is lost is learned again. */
  static async load(writer: Writer): Promise<DistrustedHosts> {
    const hosts = await orDamage(readJson<string[]>(writer.store, DISTRUSTED_HOSTS));
    return new DistrustedHosts(writer, new Set(Array.isArray(hosts) ? hosts : []));
  }

  has(host: string): boolean {
    return this.hosts.has(host);
  }

  add(host: string): void {
    this.writer.saveFile(DISTRUSTED_HOSTS, toJson([...this.hosts.add(host)]));
  }
}
