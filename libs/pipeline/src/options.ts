import { DEFAULTS, type PageOptions, type SiteOptions, type SourceOptions } from '@pagemill/core';
import type { HostLimits, QueueName } from '@pagemill/queue';

export function withoutPort(host: string): string {
  return host.replace(/:\d+$/, '');
}

/** Whether a name that a user gave covers a host: with no port, it covers all of them. */
export function coversHost(name: string, host: string): boolean {
  return name === host || name === withoutPort(host);
}

export function siteFor({ sites }: SourceOptions, host: string): SiteOptions | undefined {
  const key = sites && [host, withoutPort(host)].find((name) => Object.hasOwn(sites, name));
  return key === undefined ? undefined : sites?.[key];
}

export function pageOptionsFor(options: SourceOptions, host: string): PageOptions {
  const site = siteFor(options, host);
  return site ? { ...options, ...site } : options;
}

export function mayRender(options: SourceOptions): boolean {
  return [options, ...Object.values(options.sites ?? {})].some(({ render = 'never' }) => render !== 'never');
}

export function hostLimits({ hostRate, hostConcurrency }: PageOptions): HostLimits {
  return { rate: hostRate ?? DEFAULTS.hostRate, concurrency: hostConcurrency ?? DEFAULTS.hostConcurrency };
}

export function queueFor({ render }: PageOptions): QueueName {
  return render === 'always' ? 'browser-pages' : 'pages';
}

export function isWithinMaxFailed(failed: number, total: number, maxFailed = DEFAULTS.maxFailed): boolean {
  return typeof maxFailed === 'number' ? failed <= maxFailed : failed * 100 <= Number.parseFloat(maxFailed) * total;
}
