import { describe, expect, it } from 'vitest';
import * as z from 'zod';
import {
  DEFAULTS,
  defaultsFor,
  expandHeaders,
  extractionSettings,
  flagOf,
  inFlags,
  OPTION_ROWS,
  rowsFor,
  schemaOfRows,
  values,
} from '../src/index.js';

const USES = [...new Set(OPTION_ROWS.flatMap(([, { uses }]) => uses))];

describe('the table of options', () => {
  it.each(USES)('gives no flag of %s two meanings', (use) => {
    const flags = rowsFor(use).flatMap(([name, row]) => [flagOf(name, row), ...(row.short ? [row.short] : [])]);
    expect(flags).toEqual([...new Set(flags)]);
  });

  it.each(USES)('has defaults for %s that its own schemas accept', (use) => {
    expect(schemaOfRows(z, OPTION_ROWS).parse(defaultsFor(use))).toEqual(defaultsFor(use));
  });

  it('reads a default as it would be typed, and lets one use have its own', () => {
    expect(DEFAULTS).toMatchObject({ maxInputBytes: 26_214_400, timeoutMs: 15_000, limit: 100_000, hostRate: 4 });
    expect(defaultsFor('crawl')).toMatchObject({ limit: 100, hostRate: 0, concurrency: 3, timeoutMs: 15_000 });
  });

  it('hands the extractor its own settings alone', () => {
    expect(extractionSettings({ selector: 'main', timeoutMs: 5, strict: undefined })).toStrictEqual({
      selector: 'main',
    });
  });

  it('refuses, for one host, an option that no host can have', () => {
    const schema = schemaOfRows(z, OPTION_ROWS);
    expect(schema.safeParse({ sites: { 'mill.example': { hostRate: 1 } } }).success).toBe(true);
    expect(schema.safeParse({ sites: { 'mill.example': { allowPrivate: true } } }).success).toBe(false);
  });

  it('respells the options in a message as flags, and nothing else', () => {
    expect(inFlags('raise `maxInputBytes` or set `allowPrivate`, not `toString` or limit')).toBe(
      'raise --max-input or set --allow-private, not `toString` or limit',
    );
  });
});

describe('a typed value', () => {
  it.each([
    [values.duration, '1.5m', 90_000],
    [values.duration, '30', 30_000],
    [values.age, '2 D', 172_800_000],
    [values.size, '500kB', 500_000],
    [values.size, '2MiB', 2_097_152],
    [values.onOff, 'No', false],
    [values.countOrPercentage, '2.5%', '2.5%'],
  ])('is read: %#', (kind, typed, value) => expect(kind.parse(typed)).toBe(value));

  it.each([
    [values.age, '30', 'with its unit'],
    [values.size, '5 parsecs', '25MiB'],
    [values.wholeNumber(1), '0', '1 or more'],
    [values.onOff, 'maybe', 'true or false'],
  ])('is refused with what to type: %#', (kind, typed, advice) => expect(() => kind.parse(typed)).toThrow(advice));
});

it('puts a variable into a header only where the whole value names it', () => {
  process.env.MILL_KEY = 'flour';
  const given = { A: 'Bearer $MILL_KEY', B: 'costs $MILL_KEY', C: { env: 'MILL_KEY' } };
  expect(expandHeaders(given, 'mill.example')).toEqual({ A: 'Bearer flour', B: 'costs $MILL_KEY', C: 'flour' });
  expect(() => expandHeaders({ A: '$MILL_UNSET' }, 'mill.example')).toThrow('set MILL_UNSET');
});
