import type * as zod from 'zod';
import type { ValueKind, Zod } from './values.js';

/** What takes options: a use case, or a worker's process. */
export type Use = 'page' | 'crawl' | 'ingest' | 'refresh' | 'retry' | 'remove' | 'worker';

/**
 * How far an option reaches.
 * - `process`: this process alone. It never travels, and no remote caller may set it.
 * - `request`: says what a run is about.
 * - `run`: binds one run.
 * - `source`: is recorded with a source, for its refreshes.
 * - `host`: the same, and `sites` can set it for single hosts.
 */
export type Scope = 'process' | 'request' | 'run' | 'source' | 'host';

export interface OptionRow<Value = unknown> {
  value: ValueKind<Value>;
  scope: Scope;
  uses: readonly Use[];
  /** Its heading in help. The extractor is given the `Extraction` group. */
  group: 'Sources' | 'Extraction' | 'Fetching' | 'The run' | 'This process' | 'Which pages';
  help: string;
  /** As it would be typed. */
  default?: string;
  /** Where the flag is not the option's name in kebab case. */
  flag?: string;
  short?: string;
  /** The command falls back on `PAGEMILL_` and the flag's name. */
  variable?: boolean;
  /** It can change a document, so a new value makes the next refresh fetch in full. */
  shapesOutput?: true;
  /** No message may repeat what was typed. */
  secret?: true;
  /** Where one use differs. */
  except?: Partial<Record<Use, Partial<Pick<OptionRow, 'help' | 'default' | 'short' | 'variable'>>>>;
}

/** The options of those rows that fit `Pattern`. */
export type OptionsOf<Rows, Pattern = unknown> = {
  -readonly [Name in keyof Rows as Rows[Name] extends Pattern ? Name : never]?: Rows[Name] extends {
    value: ValueKind<infer Value>;
  }
    ? Value
    : never;
};

/** Every option is optional, and an unknown one is refused. */
export function schemaOfRows(z: Zod, rows: [string, OptionRow][]): zod.ZodObject {
  return z.strictObject(
    Object.fromEntries(rows.map(([name, { value, help }]) => [name, value.schema(z).describe(help).optional()])),
  );
}
