import { OptionError, type ValueKind, values } from '@pagemill/core';
import { InvalidArgumentError, Option } from 'commander';

interface FlagTraits {
  /** Falls back on a variable of the same name: `--host-rate` on `PAGEMILL_HOST_RATE`. */
  variable?: boolean;
  /** No complaint may repeat the value. */
  secret?: boolean;
}

/** A kind of value as commander wants its parser. */
export function parserOf<Value>({ parse }: ValueKind<Value>): (typed: string, earlier?: Value) => Value {
  return (typed, earlier) => {
    try {
      return parse ? parse(typed, earlier) : (typed as Value);
    } catch (error) {
      throw new InvalidArgumentError((error as Error).message);
    }
  };
}

function complaining<Value>(name: string, parse: () => Value): Value {
  try {
    return parse();
  } catch (error) {
    throw new OptionError(`${name} is wrong. ${(error as Error).message}`);
  }
}

function withVariable(option: Option): Option {
  const name = `PAGEMILL_${option.name().toUpperCase().replaceAll('-', '_')}`;
  const typed = process.env[name]?.trim();
  // Commander takes a switch's variable as "on" whatever it says, even "false".
  const isOff = !typed || (option.isBoolean() && !complaining(name, () => parserOf(values.onOff)(typed)));
  if (isOff) delete process.env[name];
  return option.env(name);
}

export function flag<Value>(flags: string, help: string, kind: ValueKind<Value>, traits: FlagTraits = {}): Option {
  const option = new Option(kind.placeholder ? `${flags} <${kind.placeholder}>` : flags, help);
  const parse = parserOf(kind);
  // Commander's own complaint repeats the value.
  const quietly = (typed: string, earlier?: Value): Value => complaining(`${option.long}`, () => parse(typed, earlier));
  if (kind.placeholder) option.argParser(traits.secret ? quietly : parse);
  return traits.variable ? withVariable(option) : option;
}

/** A flag with a variable. */
export function setting<Value>(flags: string, help: string, kind: ValueKind<Value>): Option {
  return flag(flags, help, kind, { variable: true });
}
