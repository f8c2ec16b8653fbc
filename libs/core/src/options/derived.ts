import type { OptionRow, OptionsOf, Scope, Use } from './row.js';
import { OPTIONS } from './table.js';

type Rows = typeof OPTIONS;
export type OptionName = keyof Rows;
export type Options = OptionsOf<Rows>;
export type OptionsIn<Within extends Scope> = OptionsOf<Rows, { scope: Within }>;
export type OptionsFor<By extends Use> = Pick<
  Options,
  { [Name in OptionName]: By extends Rows[Name]['uses'][number] ? Name : never }[OptionName]
>;

/** The choices that the extractor is given. They are plain JSON, so they can travel with a run. */
export type ExtractionSettings = OptionsOf<Rows, { group: 'Extraction' }>;
/** How pages are fetched and extracted. A run sets these for all hosts, and `sites` for one. */
export type PageOptions = OptionsIn<'host'>;
/** The options that are recorded with a source, and that a refresh uses again. */
export type SourceOptions = OptionsIn<'source' | 'host'>;
/** The options that bind one run only. */
export type RunControls = OptionsIn<'run'>;
export type ProcessOptions = OptionsIn<'process'>;

export type NamedRow = [OptionName, OptionRow];
export const OPTION_ROWS = Object.entries(OPTIONS) as NamedRow[];

export function rowsIn(...scopes: Scope[]): NamedRow[] {
  return OPTION_ROWS.filter(([, { scope }]) => scopes.includes(scope));
}

/** The rows that a use takes, each as it is there. */
export function rowsFor(use: Use): NamedRow[] {
  return OPTION_ROWS.flatMap<NamedRow>(([name, row]) =>
    row.uses.includes(use) ? [[name, { ...row, ...row.except?.[use] }]] : [],
  );
}

/** Those of `options` that are set, and that have one of these rows. */
export function pickOptions(options: Options, rows: NamedRow[]): Options {
  const picked: Record<string, unknown> = {};
  for (const [name] of rows) if (options[name] !== undefined) picked[name] = options[name];
  return picked;
}

const EXTRACTION_ROWS = OPTION_ROWS.filter(([, { group }]) => group === 'Extraction');

export function extractionSettings(options: PageOptions): ExtractionSettings {
  return pickOptions(options, EXTRACTION_ROWS);
}

type Defaults = Required<OptionsOf<Rows, { default: string }>>;

function defaultsOf(rows: NamedRow[]): Defaults {
  const parsed = rows.flatMap(([name, row]) => (row.default ? [[name, row.value.parse?.(row.default)]] : []));
  return Object.fromEntries(parsed);
}

export const DEFAULTS: Readonly<Defaults> = defaultsOf(OPTION_ROWS);

export function defaultsFor(use: Use): Defaults {
  return { ...DEFAULTS, ...defaultsOf(rowsFor(use)) };
}

/** Without its dashes. */
export function flagOf(name: string, { flag }: OptionRow): string {
  return flag ?? name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

/** A lib's message names an option as a program spells it, in backticks. This respells it for a command line. */
export function inFlags(message: string): string {
  return message.replace(/`(\w+)`/g, (whole, name: OptionName) =>
    Object.hasOwn(OPTIONS, name) ? `--${flagOf(name, OPTIONS[name])}` : whole,
  );
}
