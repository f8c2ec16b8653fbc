import { DOCUMENT_FORMATS, formatOfPath, isAssetPath, unreadableType } from '@pagemill/core';
import { expect, it } from 'vitest';

it.each(Object.entries(DOCUMENT_FORMATS))('%s is followed and fetched under each of its names', (format, row) => {
  for (const extension of row.extensions) {
    expect(formatOfPath(`/a/b.${extension.toUpperCase()}`)).toBe(format);
    expect(isAssetPath(`/a/b.${extension}`)).toBe(false);
  }
  for (const type of row.mediaTypes) expect(unreadableType(`${type}; x=1`, '/download')).toBeUndefined();
});

it('follows a document that has no reader, and refuses it by its type', () => {
  expect(isAssetPath('/book.epub')).toBe(false);
  expect(unreadableType('application/epub+zip', '/book.epub')).toBe('application/epub+zip');
});

it('fetches a binary document that is labelled as an archive', () => {
  expect(unreadableType('application/zip', '/report.pdf')).toBeUndefined();
  expect(unreadableType('application/zip', '/report.pdf/all')).toBe('application/zip');
});
