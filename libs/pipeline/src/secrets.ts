import { createHash } from 'node:crypto';
import { type HeaderVariable, readVariable, type SourceOptions, variableOf } from '@pagemill/core';
import { hostOf } from '@pagemill/sources';
import { siteFor } from './options.js';

/** Header values by the name of their environment variable. They travel on the queue, and never reach the corpus. */
export type Secrets = Record<string, string>;

/** A hyphen is doubled, so that a-b.example and a.b.example never share a value. */
function variableName(host: string, header: string): string {
  return `PAGEMILL_HEADER_${host.replaceAll('-', '__')}_${header}`.toUpperCase().replace(/[^A-Z\d]/g, '_');
}

/**
 * A variable's name doesn't show where the host ends and the header begins. So that a server's caller can't pick a
 * pair that spells another host's variable, and be sent its value, the names of callers' headers end in a digest.
 */
export function setCallerHeader(
  options: SourceOptions,
  secrets: Secrets,
  host: string,
  header: string,
  value: string | HeaderVariable,
): void {
  const digest = createHash('sha256').update(`${host} ${header.toLowerCase()}`).digest('hex').slice(0, 12);
  const env = variableName(host, `${header}_${digest}`);
  secrets[env] = value as string;
  setHeader(options, secrets, host, header, { env });
}

/** Gives a host a header, with its value in `secrets` and only a variable's name in `options`. */
export function setHeader(
  options: SourceOptions,
  secrets: Secrets,
  host: string,
  header: string,
  value: string | HeaderVariable,
): void {
  const named = variableOf(value);
  const variable = named ?? { env: variableName(host, header) };
  if (!named) secrets[variable.env] = value as string;
  const site = siteFor(options, host);
  const headers = { ...site?.headers, [header]: variable };
  options.sites = { ...options.sites, [host]: { ...site, headers } };
}

/** Gives a host the login from one of its URLs, unless it has one. Says whether it did. */
export function addLogin(options: SourceOptions, secrets: Secrets, host: string, login: string): boolean {
  const present = siteFor(options, host)?.headers?.Authorization as HeaderVariable | undefined;
  if (present && present.env in secrets) return false;
  setHeader(options, secrets, host, 'Authorization', login);
  return true;
}

function* variablesOf(options: SourceOptions): Iterable<{ host: string; header: string; env: string }> {
  for (const [host, site] of Object.entries(options.sites ?? {})) {
    for (const [header, value] of Object.entries(site.headers ?? {})) {
      if (typeof value !== 'string') yield { host, header, env: value.env };
    }
  }
}

/** Moves literal header values out of `options`, and reads the rest from the environment. */
export function collectSecrets(options: SourceOptions, secrets: Secrets): void {
  for (const [host, site] of Object.entries(options.sites ?? {})) {
    for (const [header, value] of Object.entries(site.headers ?? {})) {
      if (typeof value === 'string') setHeader(options, secrets, host, header, value);
    }
  }
  for (const { host, header, env } of variablesOf(options)) secrets[env] ??= readVariable(env, host, header);
}

export function hasSecretsFor(options: SourceOptions, secrets: Secrets): boolean {
  return [...variablesOf(options)].every(({ env }) => env in secrets);
}

/** The `Authorization` value that a URL's user and password stand for. */
export function loginOf(url: string): string | undefined {
  if (!url.includes('@')) return undefined;
  const { username, password } = new URL(url);
  if (!username && !password) return undefined;
  return `Basic ${Buffer.from(unescape(`${username}:${password}`), 'latin1').toString('base64')}`;
}

/** The headers for `url`, which is `requested` itself or where its redirects led. */
export function headersFor(
  options: SourceOptions,
  secrets: Secrets,
  url: string,
  requested: string,
): Record<string, string> | undefined {
  const site = options.sites && siteFor(options, hostOf(url));
  if (!site?.headers) return undefined;
  if (url !== requested) {
    const [from, to] = [new URL(requested), new URL(url)];
    const downgraded = from.protocol === 'https:' && to.protocol === 'http:';
    const otherPort = from.host !== to.host && siteFor(options, from.host) === site;
    if (downgraded || otherPort) return undefined;
  }
  const variables = Object.entries(site.headers as Record<string, HeaderVariable>);
  return Object.fromEntries(variables.map(([header, { env, prefix = '' }]) => [header, prefix + secrets[env]]));
}
