import { Scratch } from '@pagemill/tables';
import { describe, expect, it } from 'vitest';
import { paragraph } from '../../../test/support/prose.js';
import { holdChanges } from '../src/sink/guards/change-guard.js';
import { holdRemovals } from '../src/sink/guards/removal-guard.js';
import { suspect } from '../src/sink/guards/suspicion.js';
import { isFullFetchDue } from '../src/sink/jobs/validators.js';

const range = (count: number) => Array.from({ length: count }, (_, index) => index);
const text = (seed: string, paragraphs = 6) =>
  range(paragraphs)
    .map((index) => paragraph(`${seed} ${index}`))
    .join('\n\n');

describe('the removal guard', () => {
  const hosts = (count: number, lost: number, size: number) => range(count).map((index) => [`h${index}`, lost, size]);

  it.each([
    ['10 of 14', [['a', 10, 14]], [], []],
    ['11 of 55', [['a', 11, 55]], [], []],
    ['11 of 54', [['a', 11, 54]], [], ['a']],
    ['7 of 8', [['a', 7, 8]], [], ['a']],
    ['6 of 8', [['a', 6, 8]], [], []],
    ['3 of 3', [['a', 3, 3]], [], ['a']],
    ['2 of 2', [['a', 2, 2]], [], []],
    [
      'a confirmed host',
      [
        ['a:8080', 50, 50],
        ['b', 50, 50],
      ],
      ['a'],
      ['b'],
    ],
    [
      'one page beside a large host that is down',
      [
        ['a', 500, 500],
        ['b', 1, 30],
      ],
      [],
      ['a'],
    ],
    ['one page of each of 10 hosts', hosts(10, 1, 1), [], []],
    ['one page of each of 11 hosts', hosts(11, 1, 1), [], range(11).map((index) => `h${index}`)],
    ['the same in a large corpus', [...hosts(11, 1, 1), ['z', 0, 44]], [], []],
    ['the same, confirmed for all', hosts(11, 1, 1), ['*'], []],
  ])('judges %s', (_, rows, confirmed, held) => {
    const sizes = {
      corpus: rows.reduce((sum, row) => sum + row[2], 0),
      ofHost: (host) => rows.find(([name]) => name === host)[2],
    };
    const losses = new Map(rows.filter(([, lost]) => lost > 0).map(([host, lost]) => [host, lost]));
    const whyHeld = holdRemovals(losses, sizes, new Scratch(), confirmed);
    expect([...losses.keys()].filter(whyHeld)).toEqual(held);
  });
});

describe('the change guard', () => {
  const NOW = '2027-03-02T03:00:00.000Z';
  const ownHost = (index: number) => `h${index}.example`;

  /** The indexes of the changes that are held. */
  async function judge(
    changes: [string, string][],
    { size = 100, hostOf = (_) => 'a.example', now = NOW, marks = [] } = {},
  ) {
    const suspects = changes.flatMap(([before, after], index) => {
      const url = `https://${hostOf(index)}/${index}`;
      const metadata = { url, title: before.slice(0, 30) };
      const evidence = suspect({ markdown: before, metadata }, { markdown: after, metadata });
      return evidence ? { ...evidence, url, document: url, isAtRisk: true, heldBefore: marks[index] } : [];
    });
    const scratch = new Scratch();
    const list = scratch.list();
    for (const each of suspects) list.push(each);
    const holds = await holdChanges(list, () => size, now, scratch);
    return new Map(suspects.flatMap(({ url }) => (holds.get(url) ? [[url, holds.get(url)]] : [])));
  }
  const each = (count: number, after: (index: number) => string, before = (index) => text(`p${index}`)) =>
    range(count).map((index) => [before(index), after(index)]);
  const terms = (edition: string) => text(`terms ${edition}`, 8);

  it.each([
    ['an edit of each page', each(20, (index) => `${text(`p${index}`)} More.`), {}, 0],
    ['a rewrite of each page', each(20, (index) => text(`q${index}`)), {}, 0],
    ['a page cut to a half', each(1, () => text('p0', 3)), {}, 0],
    [
      'a long page cut to three tenths',
      each(
        1,
        () => text('p0', 3),
        () => text('p0', 10),
      ),
      {},
      0,
    ],
    [
      'a short page cut to three tenths',
      each(
        1,
        () => text('p0', 3).slice(0, 280),
        () => text('p0', 3),
      ),
      {},
      1,
    ],
    ['a page cut to a sixth', each(1, () => text('p0', 1)), {}, 1],
    ['a stub cut to a word', [['A stub of only a few words.', 'Gone']], {}, 0],
    ['one page turning into a long notice', each(1, () => text('notice')), {}, 0],
    ['two pages turning into it', each(2, (index) => `${text('notice')} Ref a${index}f9.`), {}, 2],
    [
      'two copies of a page turning into one text',
      each(
        2,
        () => text('new'),
        () => text('old'),
      ),
      {},
      0,
    ],
    [
      'a notice inside the same long frame',
      each(
        5,
        () => `${text('frame', 2)} ${text('notice', 3)}`,
        (index) => `${text('frame', 2)} ${text(`p${index}`)}`,
      ),
      {},
      5,
    ],
    [
      'new terms under each short product text',
      each(
        20,
        (index) => `${terms('b')} ${text(`p${index}`, 1)}`,
        (index) => `${terms('a')} ${text(`p${index}`, 1)}`,
      ),
      {},
      0,
    ],
    [
      'a notice inside a frame that is most of each page',
      each(
        5,
        (index) => `${text('frame')} Not now. Ref a${index}f9.`,
        (index) => `${text('frame')} ${text(`p${index}`, 1)}`,
      ),
      {},
      5,
    ],
    [
      'one of two paragraphs cut from that frame',
      each(
        5,
        (index) => `${text('frame')} ${text(`p${index}`, 1)}`,
        (index) => `${text('frame')} ${text(`p${index}`, 2)}`,
      ),
      {},
      0,
    ],
    [
      'a new paragraph in pages that differ only in numbers',
      each(
        5,
        (index) => `Part ${index}. ${text('frame')} ${text('new', 1)}`,
        (index) => `Part ${index}. ${text('frame')} ${text('old', 1)}`,
      ),
      {},
      0,
    ],
    [
      'pages of only a title turning into it',
      each(
        2,
        () => text('notice'),
        (index) => ['Oats', 'Rye'][index],
      ),
      {},
      2,
    ],
    [
      'new numbers under such titles',
      [
        ['Oats 1', 'Oats 22'],
        ['Rye 3', 'Rye 44'],
      ],
      {},
      0,
    ],
    ['one page on each of 10 hosts turning into a notice', each(10, () => text('notice')), { hostOf: ownHost }, 0],
    ['one page on each of 11', each(11, () => text('notice')), { hostOf: ownHost }, 11],
  ])('holds of %s', async (_, changes, setting, count) => {
    expect((await judge(changes, setting)).size).toBe(count);
  });

  it.each([
    ['an hour later', 2, 100, '2027-03-02T04:00:00.000Z', 2],
    ['a day later, less a minute', 2, 100, '2027-03-03T02:59:00.000Z', 0],
    ['a year earlier', 2, 100, '2026-03-02T03:00:00.000Z', 2],
    ['a day later, for a fifth of the host', 3, 15, '2027-03-03T03:00:00.000Z', 0],
    ['a day later, for more than that', 3, 14, '2027-03-03T03:00:00.000Z', 3],
  ])('still holds of pages that shrank, %s', async (_, count, size, now, held) => {
    const changes = each(count, (index) => text(`p${index}`, 1));
    const marks = [...(await judge(changes, { size })).values()].map(({ mark }) => mark);
    expect([marks.length, (await judge(changes, { size, now, marks })).size]).toEqual([count, held]);
  });
});

it('has each URL fetched in full once in 28 days, and about as many on each day', () => {
  const perDay = Array(28).fill(0);
  for (const index of range(5600)) {
    const entry = { url: `https://a.example/${index}`, fullFetchDay: 20_000 };
    perDay[range(28).find((day) => isFullFetchDue(entry, 20_001 + day))]++;
  }
  expect(perDay.reduce((sum, count) => sum + count)).toBe(5600);
  expect(perDay.filter((count) => count < 150 || count > 250)).toEqual([]);
});
