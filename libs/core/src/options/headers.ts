import { OptionError } from './error.js';
import { text, type ValueKind } from './values.js';

/** A header's value, kept in an environment variable. */
export interface HeaderVariable {
  env: string;
  /** Text before the value, such as `Bearer `. */
  prefix?: string;
}

export type RequestHeaders = Record<string, string | HeaderVariable>;

const VARIABLE = /^((?:Bearer|Basic|Token) )?\$\{?([A-Z_][A-Z\d_]*)\}?$/i;
const NAME = /^[\w!#$%&'*+.^`|~-]+$/;

export const headerText: ValueKind<string> = {
  ...text('text'),
  schema: (z) => z.string().regex(/^[\t\x20-\x7e\x80-\xff]*$/, 'has a character that a header cannot hold'),
};

export const headers: ValueKind<RequestHeaders> = {
  placeholder: '"Name: value"',
  repeatable: true,
  schema(z) {
    const variable = z.strictObject({ env: z.string().min(1), prefix: headerText.schema(z).optional() });
    return z.record(z.string().regex(NAME, 'is not a header name'), z.union([headerText.schema(z), variable]));
  },
  parse(line, earlier) {
    const [, name = '', value] = /^\s*([^\s:]+)\s*:\s*(\S.*?)\s*$/.exec(line) ?? [];
    if (!NAME.test(name)) throw new OptionError('Give "Name: value", on one line.');
    return { ...earlier, [name]: value };
  },
};

/** The variable that a header's value names. A value that names none is a secret itself. */
export function variableOf(value: string | HeaderVariable): HeaderVariable | undefined {
  if (typeof value !== 'string') return value;
  const [, prefix, env] = VARIABLE.exec(value) ?? [];
  return env ? { env, prefix } : undefined;
}

export function readVariable(env: string, host: string, header: string): string {
  const value = process.env[env]?.trim();
  if (!value) throw new OptionError(`${host} needs its ${header} header; set ${env} to the value`, 'missing-secret');
  return value;
}

/** Headers as they are sent, with each variable's value in its place. */
export function expandHeaders(given: RequestHeaders, host: string): Record<string, string> {
  const expanded = Object.entries(given).map(([header, value]) => {
    const variable = variableOf(value);
    return [header, variable ? (variable.prefix ?? '') + readVariable(variable.env, host, header) : value];
  });
  return Object.fromEntries(expanded);
}
