/** The flags that come from the table of options. */
import { flagOf, type NamedRow, type Options } from '@pagemill/core';
import type { Command, Option } from 'commander';
import { flag } from './flag.js';

export function optionFlag([name, row]: NamedRow): Option {
  const { value, short, help, variable, secret } = row;
  const notes = `${value.repeatable ? '; repeatable' : ''}${row.default ? ` (default: ${row.default})` : ''}`;
  const flags = `${short ? `-${short}, ` : ''}--${flagOf(name, row)}`;
  return flag(flags, help + notes, value, { variable, secret }).helpGroup(`${row.group}:`);
}

export function addOptionFlags(command: Command, rows: NamedRow[]): Command {
  for (const row of rows) command.addOption(optionFlag(row));
  return command;
}

/** The values of the table's flags, under the options' own names. */
export async function optionsOf(command: Command, rows: NamedRow[]): Promise<Options> {
  const options: Record<string, unknown> = {};
  for (const [name, row] of rows) {
    const attribute = command.options.find(({ long }) => long === `--${flagOf(name, row)}`)?.attributeName();
    const value = attribute && command.getOptionValue(attribute);
    if (value === undefined) continue;
    options[name] = name === 'sites' ? await (await import('./sites-file.js')).readSitesFile(value) : value;
  }
  return options;
}
