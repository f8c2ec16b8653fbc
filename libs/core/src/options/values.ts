import type * as zod from 'zod';
import { isMetaTooLarge, MAX_META_BYTES, metaOf } from '../meta.js';
import { OptionError } from './error.js';
import { parseHost } from './hosts.js';

/** Schemas are given zod when they are needed, so that one page to stdout never loads it. */
export type Zod = typeof zod;

/** One kind of value, as programs give it and as people type it. */
export interface ValueKind<Value> {
  schema(z: Zod): zod.ZodType<Value>;
  /** Stands for the value in help. A switch has none. */
  placeholder?: string;
  /** Throws an `OptionError` that says what to type. `earlier` is what the same flag has given so far. */
  parse?(text: string, earlier?: Value): Value;
  repeatable?: true;
}

const SECOND = 1000;
const TIME_UNITS: Record<string, number> = {
  ms: 1,
  s: SECOND,
  m: 60 * SECOND,
  h: 3600 * SECOND,
  d: 86_400 * SECOND,
  w: 604_800 * SECOND,
};
const SIZE_UNITS: Record<string, number> = {
  '': 1,
  b: 1,
  kb: 1e3,
  mb: 1e6,
  gb: 1e9,
  kib: 2 ** 10,
  mib: 2 ** 20,
  gib: 2 ** 30,
};
/** Much more, added to the present, is no date. */
const LONGEST_DURATION_MS = 1e15;
/** Node's timers fire at once when given more. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

function measure(typed: string, units: Record<string, number>, example: string): number {
  const [, amount, unit] = /^(\d+\.?\d*|\.\d+) ?([a-z]*)$/.exec(typed.trim().toLowerCase()) ?? [];
  const value = Math.ceil(Number(amount) * units[unit]);
  if (!(value > 0)) throw new OptionError(`Give ${example}.`);
  return value;
}

export const onOff: ValueKind<boolean> = {
  schema: (z) => z.boolean(),
  parse(typed) {
    if (!/^(1|true|yes|on|0|false|no|off)$/i.test(typed.trim())) throw new OptionError('Give true or false.');
    return /^(1|true|yes|on)$/i.test(typed.trim());
  },
};

export function text(placeholder: string): ValueKind<string> {
  return { placeholder, schema: (z) => z.string().min(1), parse: (typed) => typed };
}

export function oneOf<const Choice extends string>(...choices: Choice[]): ValueKind<Choice> {
  return {
    placeholder: choices.join('|'),
    schema: (z) => z.enum(choices),
    parse(typed) {
      const choice = choices.find((each) => each === typed.trim().toLowerCase());
      if (!choice) throw new OptionError(`Give one of ${choices.join(', ')}.`);
      return choice;
    },
  };
}

export const host: ValueKind<string> = { ...text('host'), schema: (z) => z.string().overwrite(parseHost) };

export const hostOrAll: ValueKind<string> = {
  ...host,
  schema: (z) => z.string().overwrite((typed) => (typed.trim() === '*' ? '*' : parseHost(typed))),
};

export function listOf<Item>(item: ValueKind<Item>): ValueKind<Item[]> {
  return {
    placeholder: item.placeholder,
    repeatable: true,
    schema: (z) => z.array(item.schema(z)),
    parse: (typed, earlier = []) => [...earlier, item.parse?.(typed) as Item],
  };
}

/** Typed with commas between them, or one to a flag. */
export const columnNames: ValueKind<string[]> = {
  placeholder: 'column,…',
  repeatable: true,
  schema: (z) => z.array(z.string().trim().min(1)),
  parse(typed, earlier = []) {
    const names = typed.split(',').map((name) => name.trim());
    if (names.includes('')) throw new OptionError('Give column names, such as tenant,acl.');
    return [...earlier, ...names];
  },
};

/** Users' own fields. A name that is typed again gets a further value. */
export const fields: ValueKind<Record<string, string | string[]>> = {
  placeholder: 'key=value',
  repeatable: true,
  schema(z) {
    const filled = z.string().trim().min(1);
    return z
      .record(filled, z.union([filled, z.array(filled)]))
      .refine(
        (given) => !isMetaTooLarge(metaOf(Object.entries(given))),
        `is over the limit of ${MAX_META_BYTES} bytes`,
      );
  },
  parse(typed, earlier = {}) {
    const [, name, value] = /^\s*([^=\s][^=]*)=\s*(\S.*)$/s.exec(typed) ?? [];
    if (!value) throw new OptionError('Give a name and a value, such as tenant=acme.');
    return metaOf([...Object.entries(earlier), [name, value]]) ?? {};
  },
};

export const number: ValueKind<number> = {
  placeholder: 'n',
  schema: (z) => z.number().nonnegative(),
  parse(typed) {
    if (!/^(\d+\.?\d*|\.\d+)$/.test(typed.trim())) throw new OptionError('Give a number, 0 or more.');
    return Number(typed);
  },
};

export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): ValueKind<number> {
  return {
    placeholder: 'n',
    schema: (z) => z.int().min(least).max(most),
    parse(typed) {
      if (/^\d+$/.test(typed.trim()) && Number(typed) >= least && Number(typed) <= most) return Number(typed);
      const range = most === Number.MAX_SAFE_INTEGER ? `${least} or more` : `from ${least} to ${most}`;
      throw new OptionError(`Give a whole number, ${range}.`);
    },
  };
}

/** In milliseconds. A bare number is typed in seconds. */
export const duration: ValueKind<number> = {
  placeholder: 'time',
  schema: (z) => z.number().positive().max(LONGEST_DURATION_MS),
  parse: (typed) => measure(typed, { ...TIME_UNITS, '': SECOND }, 'a time such as 500ms, 30s, 10m or 6h'),
};

/** A duration that one timer measures. */
export const timeLimit: ValueKind<number> = { ...duration, schema: (z) => z.number().positive().max(LONGEST_TIMER_MS) };

/** In milliseconds. A bare number is refused: taking days for seconds would remove documents. */
export const age: ValueKind<number> = {
  ...duration,
  placeholder: 'age',
  parse: (typed) => measure(typed, TIME_UNITS, 'an age with its unit, such as 12h, 30d or 8w'),
};

export const ageOrNone: ValueKind<number> = {
  ...age,
  schema: (z) => z.number().nonnegative(),
  parse: (typed) =>
    /^0 ?[a-z]{0,2}$/i.test(typed.trim()) ? 0 : measure(typed, TIME_UNITS, 'an age such as 30d, or 0'),
};

export const size: ValueKind<number> = {
  placeholder: 'size',
  schema: (z) => z.int().positive(),
  parse: (typed) => measure(typed, SIZE_UNITS, 'a size such as 500kB or 25MiB'),
};

export const countOrPercentage: ValueKind<number | `${number}%`> = {
  placeholder: 'n',
  schema: (z) => z.union([z.int().nonnegative(), z.templateLiteral([z.number(), '%'])]),
  parse(typed) {
    if (!/^\d+(\.\d+)?%$|^\d+$/.test(typed)) throw new OptionError('Give a count or a percentage, such as 10 or 2%.');
    return typed.endsWith('%') ? (typed as `${number}%`) : Number(typed);
  },
};

export const webUrl: ValueKind<string> = {
  ...text('url'),
  schema: (z) => z.url({ protocol: /^https?$/ }).refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), 'may hold no password'),
};
