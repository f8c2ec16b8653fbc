import { chmodSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { BufferedDisk, cacheFolder, HashIndex, openLmdb, Scratch, Slots, Table } from '../src/index.js';

const SEEDED = { seed: 14, numRuns: 30 };

function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'pagemill-tables-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Each call gives a new table on one real disk. */
function onDisk() {
  const disk = new BufferedDisk(openLmdb(join(tempFolder(), 'tables')));
  onTestFinished(() => disk.close());
  let count = 0;
  return { disk, table: () => new Table(disk, `${count++} `) };
}

describe('a table', () => {
  it('is a map, for keys of any length and script, wherever the flushes fall', () => {
    const { disk, table: next } = onDisk();
    const long = 'k'.repeat(3000);
    const keys = ['', 'a', 'a ', 'b', 'é', '\0', '\ud800', '\udc00', long, `${long}1`, `${long}é`];
    const step = fc.tuple(fc.constantFrom('set', 'set', 'delete', 'flush'), fc.constantFrom(...keys), fc.nat());
    const check = (steps) => {
      const [table, model] = [next(), new Map()];
      for (const [action, key, value] of steps) {
        if (action === 'flush') disk.flush();
        else for (const each of [table, model]) each[action](key, value);
      }
      expect(keys.map((key) => table.getText(key))).toEqual(keys.map((key) => model.get(key)?.toString()));
      expect(keys.map((key) => table.get(key))).toEqual(keys.map((key) => model.get(key)));
      expect([...table.values()].sort()).toEqual([...model.values()].sort());
    };
    fc.assert(fc.property(fc.array(step, { minLength: 20, maxLength: 60 }), check), SEEDED);
  });

  it('is walked in order, each value as it is when it is reached', () => {
    const { disk, table: next } = onDisk();
    const table = next();
    const keyOf = (number) => `${number}`.padStart(4, '0');
    for (let number = 0; number < 1000; number += 2) table.set(keyOf(number), number);
    disk.flush();
    for (let number = 1; number < 1000; number += 2) table.set(keyOf(number), number);
    const seen = [];
    for (const number of table.values()) {
      seen.push(number);
      if (number % 10 === 0) table.delete(keyOf(number + 4));
      if (number % 70 === 0) disk.flush();
    }
    expect(seen).toEqual(Array.from({ length: 1000 }, (_, number) => number).filter((number) => number % 10 !== 4));
  });
});

describe('slots', () => {
  it('keep lines by number, whether they were loaded or set', () => {
    const { disk, table } = onDisk();
    const lines = fc.array(fc.tuple(fc.nat(70), fc.constantFrom('', 'a', 'é b', '{"c":1}')));
    const check = (loaded, changes) => {
      const [slots, model] = [new Slots(table()), []];
      for (const [slot, line] of loaded) slots.load(slot, line);
      slots.endLoading();
      disk.flush();
      for (const [slot, line] of changes) slots.set(slot, line);
      for (const [slot, line] of [...loaded, ...changes]) model[slot] = line || undefined;
      expect([...slots.lines()]).toEqual(model.filter(Boolean));
      expect(Array.from(model, (_, slot) => slots.get(slot))).toEqual([...model]);
    };
    fc.assert(fc.property(lines, lines, check), SEEDED);
  });
});

describe('a hash index', () => {
  it('finds every number of a key and kind, and few others', () => {
    const { disk, table } = onDisk();
    const index = new HashIndex(table(), 7);
    const keys = Array.from({ length: 50_000 }, (_, number) => `https://example.com/${number}`);
    for (const [number, key] of keys.entries()) index.load(key, number);
    index.endLoading();
    disk.flush();
    expect(keys.filter((key, number) => !index.candidates(key).includes(number))).toEqual([]);
    expect(keys.flatMap((key) => index.candidates(key, 1)).length).toBeLessThan(5);
    for (const number of [12, 2 ** 40, 120]) index.add(keys[1], number);
    index.remove(keys[1], 12);
    index.remove(keys[1], 1);
    expect(index.candidates(keys[1])).toEqual([2 ** 40, 120]);
  });
});

describe('a scratch', () => {
  const fill = (scratch) => {
    const [list, sorter] = [scratch.list(), scratch.sorter()];
    for (let number = 0; number < 3000; number++) {
      list.push([number, 'x'.repeat(4000)]);
      sorter.add(`${number % 3}`, number);
    }
    expect([...list].map(([number]) => number)).toEqual(Array.from({ length: 3000 }, (_, number) => number));
    expect([...sorter].slice(998, 1002)).toEqual([2994, 2997, 1, 4]);
    scratch.close();
  };

  it('spills to a file that it leaves no trace of', () => {
    const folder = join(tempFolder(), 'new');
    fill(new Scratch(folder));
    expect(readdirSync(folder)).toEqual([]);
  });

  it('stays in memory where it can have no file', () => {
    const file = join(tempFolder(), 'file');
    writeFileSync(file, '');
    fill(new Scratch(join(file, 'folder')));
  });

  it('has ordered tables that are walked as a Map is, while they change', () => {
    const step = fc.tuple(fc.constantFrom('set', 'set', 'delete'), fc.nat(90).map(String), fc.nat());
    const walk = (table, before, meanwhile) => {
      for (const [action, key, value] of before) table[action](key, value);
      const seen = [];
      for (const entry of table) {
        const [action, key, value] = meanwhile[seen.push(entry) - 1] ?? ['has', ''];
        table[action](key, value);
      }
      return [seen, table.size];
    };
    const steps = fc.array(step, { minLength: 50, maxLength: 200 });
    const check = (before, meanwhile) =>
      expect(walk(new Scratch().orderedTable(), before, meanwhile)).toEqual(walk(new Map(), before, meanwhile));
    fc.assert(
      fc.property(steps, steps, (a, b) => void check(a, b)),
      SEEDED,
    );
  });
});

it.skipIf(process.platform === 'win32')('keeps the cache from other users', () => {
  const [chosen, temporary] = [tempFolder(), tempFolder()];
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('PAGEMILL_CACHE', chosen);
  vi.stubEnv('TMPDIR', temporary);
  expect([cacheFolder(), statSync(cacheFolder()).mode & 0o777]).toEqual([join(chosen, 'index'), 0o700]);
  chmodSync(join(chosen, 'index'), 0o755);
  const fallback = cacheFolder();
  expect(fallback.startsWith(temporary)).toBe(true);
  rmSync(fallback, { recursive: true });
  mkdirSync(fallback, { mode: 0o755 });
  expect(cacheFolder).toThrow(/open to other users/);
});
