import { parseHTML } from 'linkedom';

/** What is scored of a document, read the same way from its twin and from its rendered Markdown. */
export interface Facts {
  words: string[];
  /** Print puts footnotes under each page and HTML at the end, so they are a sequence of their own. */
  footnoteWords: string[];
  headings: string[];
  /** Each filled cell with the next one to its right, and with the next one below it. */
  neighbours: string[];
}

const BLOCKS = 'p, div, li, dt, dd, td, th, pre, br, h1, h2, h3, h4, h5, h6, sup, caption, blockquote';
/** Notes and lists that DocBook lays out with a table. */
const LAYOUT_TABLE = ':is(.note, .tip, .warning, .caution, .important) > table, table.simplelist, .qandaset table';
const NUMBERING =
  /^\s*(?:(?:chapter|appendix|part|付録)\s*\w{1,3}\b|第\s*\d+\s*章|(?:\d+|[a-z](?=\.))(?:\.\d+)*)[.:]?\s*/i;
/** An entry of a table of contents or an index, which the twins are stripped of. */
const LEADER = /(?:…|(?: ?\.){4})\s*(?:\d+|[ivx]+)(?:, \d+)*\s*$/;

/** Each Chinese or Japanese character is a word. */
function wordsOf(text: string): string[] {
  const spaced = text.replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー]|[²³¹⁰-⁹]+/gu, ' $& ');
  return (
    spaced
      .normalize('NFKC')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}

const keyOf = (text: string): string => wordsOf(text).join('');

export function factsOf(html: string): Facts {
  const { document } = parseHTML(html.includes('<body>') ? html : `<html><body>${html}</body></html>`);
  const all = (selector: string) => [...document.querySelectorAll(selector)];
  for (const block of all(BLOCKS)) {
    block.before(' ');
    block.after(' ');
  }
  for (const entry of all('p, li')) if (!entry.querySelector('p, li') && LEADER.test(entry.textContent)) entry.remove();
  const footnotes = all('div.footnote, aside.footnote');
  for (const footnote of footnotes) footnote.remove();
  const tables = all('table').filter((table) => !table.matches(LAYOUT_TABLE) && !table.querySelector('table'));
  return {
    words: wordsOf(document.body.textContent),
    footnoteWords: footnotes.flatMap((footnote) => wordsOf(footnote.textContent)),
    headings: all('h1, h2, h3, h4, h5, h6')
      .map((heading) => keyOf(heading.textContent.replace(NUMBERING, '')))
      .filter(Boolean),
    neighbours: tables.flatMap((table) =>
      neighboursOf(
        [...table.querySelectorAll('tr')].map((row) => [...row.children].map((cell) => keyOf(cell.textContent))),
      ),
    ),
  };
}

function neighboursOf(rows: string[][]): string[] {
  const columns = Array.from({ length: Math.max(0, ...rows.map((row) => row.length)) }, (_, at) =>
    rows.map((row) => row[at]),
  );
  if (rows.length < 2 || columns.length < 2) return [];
  const pairs = (cells: string[], sign: string): string[] =>
    cells.filter(Boolean).flatMap((cell, at, filled) => (at > 0 ? filled[at - 1] + sign + cell : []));
  return [...rows.flatMap((row) => pairs(row, ' → ')), ...columns.flatMap((column) => pairs(column, ' ↓ '))];
}
