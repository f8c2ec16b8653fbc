import { readFile } from 'node:fs/promises';
import { flagOf, OptionError, SITE_ROWS, type SiteOptions } from '@pagemill/core';
import { decodeBuffer } from 'encoding-sniffer';

function entriesOf(value: unknown, complaint: string): [string, unknown][] {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) throw new OptionError(complaint);
  return Object.entries(value);
}

/** A site's keys are the flags' names, also in snake or camel case. */
function optionOf(key: string, given: unknown, where: string): [string, unknown] {
  const bare = (spelling: string): string => spelling.replace(/[-_]/g, '').toLowerCase();
  const found = SITE_ROWS.find(([name, row]) => [flagOf(name, row), name].map(bare).includes(bare(key)));
  if (!found) throw new OptionError(`${where}: ${key} is not an option that a host can have`);
  const [name, { value }] = found;
  const typed = value.repeatable && Array.isArray(given) ? given : [given];
  // A map of headers needs no parsing, and the option's schema names whatever else is wrong.
  if (!typed.every((each) => typeof each === 'string')) return [name, given];
  try {
    return [name, typed.reduce<unknown>((earlier, each) => value.parse?.(each, earlier), undefined)];
  } catch (error) {
    throw new OptionError(`${where}: ${key} is wrong. ${(error as Error).message}`);
  }
}

/** Reads `--sites`: YAML or JSON that gives each host its options and headers. */
export async function readSitesFile(path: string): Promise<Record<string, SiteOptions>> {
  const { parseDocument } = await import('yaml');
  const bytes = await readFile(path).catch((error: NodeJS.ErrnoException) => {
    throw new OptionError(
      `--sites ${path} ${error.code === 'ENOENT' ? 'does not exist' : `can't be read (${error.code})`}`,
    );
  });
  // Text pasted from a web page brings no-break spaces along.
  const text = decodeBuffer(bytes, { defaultEncoding: 'utf-8' }).replace(/\r\n?/g, '\n').replaceAll('\u00a0', ' ');
  // The failsafe schema keeps every value as typed, so that a key such as 0123 stays a key.
  const document = parseDocument(text, { schema: 'failsafe' });
  const [error] = document.errors;
  // The parser's own message quotes the line, which may hold a secret.
  if (error) throw new OptionError(`${path}, line ${error.linePos?.[0].line}: not valid YAML or JSON (${error.code})`);
  const sites = entriesOf(document.toJS(), `${path} must map each host to its options`).map(([host, site]) => {
    const options = entriesOf(site, `${path}: ${host} must map option names to values`);
    return [host, Object.fromEntries(options.map(([key, value]) => optionOf(key, value, `${path}: ${host}`)))];
  });
  return Object.fromEntries(sites);
}
