import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { A, B, FORMS, xmlB } from './forms.js';
import { fuzz } from './fuzz.js';
import { read, sitemap } from './read.js';

const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le');
const SAVED = {
  plain: (text: string) => text,
  'with a BOM and CRLF': (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`,
  'with CR': (text: string) => text.replaceAll('\n', '\r'),
  'as UTF-16': utf16,
  'as big-endian UTF-16': (text: string) => utf16(text).swap16(),
  gzipped: (text: string) => gzipSync(text),
};

it.each(Object.entries(FORMS))('%s gives its URLs, however it is saved or chunked', async (_, text) => {
  for (const [how, save] of Object.entries(SAVED)) {
    expect(await read(save(text)), how).toEqual({ urls: [A, B], problems: [] });
  }
  expect(await read(SAVED['with a BOM and CRLF'](text), undefined, 1)).toEqual({ urls: [A, B], problems: [] });
});

describe('a comma in a URL', () => {
  it.each([
    ['https://a.test/maps/@52.1,4.3,12z\nhttps://a.test/maps/@51.1,4.2,12z'],
    ['https://a.test/7,114883,1,title.html\nhttps://a.test/7,114883,2,other.html'],
    ['https://a.test/wiki/Paris,_Texas\nhttps://a.test/wiki/Paris'],
    ['https://a.test/a,b'],
    ['https://a.test/go?to=a,https://b.test/'],
    ['https://a.test/a;b=1\nhttps://a.test/c;d=2'],
  ])('stays in %j', async (text) => {
    expect(await read(text)).toEqual({ urls: text.split('\n'), problems: [] });
  });

  it('is asked about where it could as well separate columns', async () => {
    const text = `${A},news\n${A}/2,sport\n`;
    await expect(read(text)).rejects.toMatchObject({
      code: 'ambiguous-source',
      message: expect.stringContaining('set `column` to 1'),
    });
    expect((await read(text, '1')).urls).toEqual([A, `${A}/2`]);
    expect((await read(`url\n${text}`)).urls).toEqual([`${A},news`, `${A}/2,sport`]);
  });

  it('is not cut off where a table forgot to quote it', async () => {
    expect(await read(`url,title\n${A},Paris, Texas\n`)).toEqual({ urls: [A], problems: [] });
    expect(await read(`url,id\n${A},1\n${A},_Texas,2\n`)).toEqual({
      urls: [A],
      problems: [
        'malformed: list, line 3: it has more cells than the header, so its URL may be cut at a ","; put the URL in quotes',
      ],
    });
  });
});

describe('two columns of URLs', () => {
  it.each([
    [`source,target\n${A},${B}\n`, '"source" and "target"', 'Target'],
    [`url,link\n${A},${B}\n`, '"url" and "link"', '2'],
    [`${A},${B}\n${A},${B}\n`, 'column 1 and column 2', '2'],
    [`{"old":"${A}","new":"${B}"}\n`, '"old" and "new"', 'new'],
    [`{"old":["${A}"],"new":["${B}"]}\n`, '"old" and "new"', 'new'],
  ])('in %j are both named, and one can be chosen', async (text, names, column) => {
    await expect(read(text)).rejects.toMatchObject({
      code: 'ambiguous-source',
      message: `list has URLs in ${names}; choose one with \`column\``,
    });
    expect(new Set((await read(text, column)).urls)).toEqual(new Set([B]));
  });

  it('are listed when the column names neither', async () => {
    await expect(read(`a,b\n${A},${B}`, 'c')).rejects.toMatchObject({
      code: 'unknown-column',
      message: 'list has no column "c"; it has "a" and "b"',
    });
  });
});

describe('a malformed entry is named, and the rest go on', () => {
  it.each([
    [`not a url\n${A}\n${B}`, 'line 1: "not a url" is not an http(s) URL'],
    [`${A}\r\n\r\nfile:///notes.txt\r\n${B}`, 'line 3: "file:///notes.txt" is not an http(s) URL'],
    [`${A}\nftp://me:secret@c.test/\x1b[2J\n${B}`, 'line 2: "ftp://c.test/ [2J" is not an http(s) URL'],
    [`${A}\n${A} some title\n${B}`, `line 2: "${A} some title" has a space; write it as %20, or start a note with #`],
    [`${A}\n${A}/${'x'.repeat(9000)}\n${B}`, 'line 2: it is longer than the 8192 characters that a URL may have'],
    [
      Buffer.from(`${A}\n${A}é\n${B}`, 'latin1'),
      `line 2: "${A}\ufffd" has bytes that are not UTF-8; save the file as UTF-8`,
    ],
    [`n,url,x\n"a\nb",${A}\n2,,${A}\n3,${B}`, 'line 4: "url" is empty'],
    [`n,url\n1,${A}\nstray\n3,${B}`, 'line 3: it has no "url"'],
    [`n,url\n1,nope\n2,${A}\n3,${B}`, 'line 2: "nope" is not an http(s) URL'],
    [`{"url":"${A}"}\n{"url":\n{"url":"${B}"}`, 'line 2: it is not valid JSON'],
    [`{"url":"${A}\n{"url":"${A}"}\n{"url":"${B}"}`, 'line 1: it is not valid JSON'],
    [`1,htp://c.test\n2,${A}\n3,${B}`, 'line 1: "htp://c.test" is not an http(s) URL'],
    [`oops\n{"url":"${A}"}\n{"url":"${B}"}`, 'line 1: it is not valid JSON'],
    [`["${A}", 7, "${B}"]`, 'item 2: "7" is not an http(s) URL'],
    [sitemap(A, 'file:///notes.txt', xmlB), 'entry 2: "file:///notes.txt" is not an http(s) URL'],
  ])('%#', async (text, problem) => {
    expect(await read(text)).toEqual({ urls: [A, B], problems: [`malformed: list, ${problem}`] });
  });
});

describe('a file that was cut off gives its whole entries, and says so', () => {
  it.each([
    [sitemap(A, xmlB).slice(0, -60), 'its XML breaks off in entry 2'],
    [`[{"url":"${A}"},{"url":"https://b.te`, 'its JSON breaks off after item 1'],
    [{ body: `${A}\nhttps://b.te`, thenFail: new Error('the body was cut off') }, 'the body was cut off'],
    [{ body: `url,n\n${A},1\nhttps://b.te`, thenFail: new Error('the body was cut off') }, 'the body was cut off'],
    [
      { body: `{"url":"${A}"}\n{"url":"https://b.te`, thenFail: new Error('the body was cut off') },
      'the body was cut off',
    ],
    [gzipSync(`${A}\n${B}`, { level: 0 }).subarray(0, -14), 'its gzip data is cut off'],
  ])('%#', async (file, why) => {
    expect(await read(file)).toEqual({
      urls: [A],
      problems: [`unreadable: list could not be read to its end: ${why}`],
    });
  });
});

it.each([
  ['', 'empty-source'],
  ['\ufeff\n# nothing yet\n', 'empty-source'],
  ['url,title\n', 'empty-source'],
  ['[]', 'empty-source'],
  ['{"urls": []}', 'empty-source'],
  ['<urlset/>', 'empty-source'],
  ['just\nwords\n', 'empty-source'],
  ['{"urls": ["https://a.te', 'unreadable-source'],
  ['<!doctype html><title>Hi</title>', 'unsupported-source'],
  ['PK\x03\x04', 'unsupported-source'],
  [Buffer.from(A, 'utf16le'), 'unsupported-source'],
])('%j is refused as %s', async (text, code) => {
  await expect(read(text)).rejects.toMatchObject({ name: 'SourceError', code });
});

it('no damaged file crashes a reader, yields anything but web URLs, or reads differently in other chunks', async () => {
  await fuzz(1, 500);
});
