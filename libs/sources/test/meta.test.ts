import { Readable } from 'node:stream';
import { describe, expect, it } from 'vitest';
import { readSource } from '../src/index.js';

const A = 'https://example.com/a';
const B = 'https://example.com/b';

async function read(text: string, meta?: string[]) {
  const open = async () => ({ body: Readable.from([Buffer.from(text)]) });
  const found = { rows: [] as unknown[], problems: [] as string[] };
  for await (const batch of readSource('list', { open, meta })) {
    found.rows.push(...batch.urls.map((url, at) => [url, batch.meta?.[at]]));
    found.problems.push(...batch.problems.map(({ message }) => message));
  }
  return found;
}

const lines = (...records: object[]) => records.map((record) => JSON.stringify(record)).join('\n');

describe("users' own fields", () => {
  it.each([
    ['CSV', `URL,Tenant,ACL,note\n${A}, 007 ,"hr, legal",x\n${B},,,y`],
    [
      'CSV with a title, semicolons and short rows',
      `\ufeffPages;;\r\n\r\nurl; TENANT ;acl\r\n${A};007;hr, legal\r\n${B}\r\n`,
    ],
    ['JSON Lines', lines({ url: A, Tenant: '007', acl: ['hr, legal'], note: 'x' }, { url: B, tenant: null, acl: [] })],
    ['JSON', JSON.stringify({ pages: [{ url: A, tenant: '007', ACL: 'hr, legal' }, { url: B }] })],
  ])('are read from %s, in any letter case, and only when asked for', async (_, text) => {
    expect(await read(text, ['tenant', 'Acl'])).toEqual({
      rows: [
        [A, { acl: ['hr, legal'], tenant: ['007'] }],
        [B, undefined],
      ],
      problems: [],
    });
    expect((await read(text)).rows[0]).toEqual([A, undefined]);
  });

  it('are sorted text, whatever JSON held', async () => {
    const text = `{"url": "${A}", "acl": ["b", 7, true, "b"], "org": {"id": 1}, "__proto__": "x"}\n`.repeat(2);
    const [[, meta]] = (await read(text, ['acl', 'org.id', '__proto__'])).rows as [string, object][];
    expect(JSON.stringify(meta)).toBe('{"__proto__":["x"],"acl":["7","b","true"],"org.id":["1"]}');
  });

  it.each([
    [`url,tenant,acl\n${A},t,a`, 'list has no column "team" for `meta`; it has "url", "tenant", "acl"'],
    [lines({ url: A, n: 1 }, { url: B, acl: [] }), 'it has "url", "n", "acl"'],
    [`${A}\n${B}`, 'it has no named columns'],
    [JSON.stringify([A]), 'it has no named columns'],
  ])('must be in the list %#', async (text, message) => {
    await expect(read(text, ['team'])).rejects.toThrow(message);
  });

  it.each([
    [
      'cells that have slipped',
      `url,acl,tenant\n${A},a,t\n${B},hr,legal,t`,
      /line 3: it has more cells than the header/,
    ],
    [
      'a rounded number',
      `${lines({ url: A, tenant: 1 })}\n{"url":"${B}","tenant":9007199254740993}`,
      /too large a number/,
    ],
    ['nested values', lines({ url: A, tenant: 1 }, { url: B, tenant: [{ id: 1 }] }), /holds more than text/],
    ['too much', lines({ url: A, tenant: 1 }, { url: B, tenant: 'x'.repeat(4096) }), /limit of 4096 bytes/],
  ])('are not guessed from a row with %s', async (_, text, message) => {
    expect(await read(text, ['tenant'])).toEqual({
      rows: [[A, expect.anything()]],
      problems: [expect.stringMatching(message)],
    });
  });
});
