import { extract } from '@pagemill/extract';
import { describe, expect, it } from 'vitest';

const read = (bytes: Buffer | string, contentType?: string, strict = false) => {
  const { markdown, encoding } = extract(bytes, { url: 'https://example.com/', contentType, strict });
  return [markdown.trim(), encoding];
};
const latin1 = (text: string) => Buffer.from(text, 'latin1');
const invalid = expect.objectContaining({ code: 'invalid-content', message: expect.not.stringContaining('secret') });

describe('decoding', () => {
  it('heeds the BOM, then the header, then the meta element', () => {
    const html = '<meta charset="koi8-r"><p>Grüße</p>';
    expect(read(Buffer.from(`\uFEFF${html}`), 'text/html; charset=latin1')).toEqual(['Grüße', 'UTF-8']);
    expect(read(Buffer.from(`\uFEFF${html}`, 'utf16le'))).toEqual(['Grüße', 'UTF-16LE']);
    expect(read(latin1(html), 'Text/HTML; Charset="ISO-8859-1"')).toEqual(['Grüße', 'windows-1252']);
    expect(read(latin1('<meta charset=shift_jis><p>\x93\xfa\x96\x7b</p>'))).toEqual(['日本', 'Shift_JIS']);
    expect(read(Buffer.from('<p>Grüße</p>'))).toEqual(['Grüße', 'UTF-8']);
  });

  it('finds a declaration far into the head', () => {
    const html = `<!--${'x'.repeat(30_000)}--><meta charset="windows-1252"><p>\x80 5</p>`;
    expect(read(latin1(html))).toEqual(['€ 5', 'windows-1252']);
  });

  it('ignores a declaration in a string, or in a Markdown example', () => {
    expect(read('<meta charset="latin1"><p>Grüße</p>')).toEqual(['Grüße', 'UTF-8']);
    expect(read(Buffer.from('Grüße `<meta charset="latin1">`'), 'text/markdown')[0]).toContain('Grüße');
  });

  it('replaces a stray byte where the encoding is declared, and fails where it is not', () => {
    expect(read(latin1('<p>secret \xff</p>'), 'text/html; charset=utf-8')[0]).toBe('secret \uFFFD');
    expect(() => read(latin1('<p>secret \xff</p>'), 'text/html')).toThrow(invalid);
  });

  it.each([
    ['an invalid byte', '<p>secret \xff</p>', 'text/html; charset=utf-8'],
    ['an invalid legacy sequence', '<p>secret \x81</p>', 'text/html; charset=shift_jis'],
    ['a NUL', '<p>secret \0</p>', 'text/html'],
    ['an unknown charset in the header', '<p>secret</p>', 'text/html; charset=klingon'],
    ['an unknown charset in the page', '<meta charset="klingon"><p>secret</p>', 'text/html'],
  ])('fails on %s only when strict', (_, html, contentType) => {
    expect(read(latin1(html), contentType)[0]).toContain('secret');
    expect(() => read(latin1(html), contentType, true)).toThrow(invalid);
  });

  const russian = latin1('<p>secret \xcf\xf0\xe8\xeb\xe8\xe2</p>');

  it('takes the charset setting only where the page declares none', () => {
    const options = { url: 'https://example.com/', charset: 'windows-1251' };
    expect(extract(russian, options)).toMatchObject({ markdown: 'secret Прилив', encoding: 'windows-1251' });
    expect(extract(Buffer.from('<meta charset=utf-8><p>Grüße'), options).markdown).toBe('Grüße');
    expect(() => read(russian)).toThrow('set `charset`');
    expect(() => extract(russian, { ...options, charset: 'klingon' })).toThrow(
      expect.objectContaining({ code: 'invalid-limits' }),
    );
  });

  it.each(['text/html', 'text/plain'])('refuses %s whose text comes out largely as U+FFFD', (type) => {
    expect(() => read(russian, `${type}; charset=utf-8`)).toThrow(invalid);
    expect(() => read(russian, `${type}; charset=utf-8`)).toThrow('not really in UTF-8');
  });

  it('accepts a well-encoded replacement character when strict', () => {
    expect(read(Buffer.from('<p>a \uFFFD</p>'), 'text/html', true)[0]).toBe('a \uFFFD');
  });
});
