import { readFileSync } from 'node:fs';
import { extract, extractAsync, readPage } from '@pagemill/extract';
import JSZip from 'jszip';
import { describe, expect, it } from 'vitest';

const url = 'https://example.com/download';
const [docx, xlsx, pptx] = ['handbook.docx', 'stock.xlsx', 'tour.pptx'].map((name) =>
  readFileSync(new URL(`../../../test/fixtures/office/${name}`, import.meta.url)),
);
const blocksOf = async (file: Buffer) => (await extractAsync(file, { url })).markdown.split('\n\n');

/** A fixture with some of its parts rewritten, for what LibreOffice does not write. */
async function edited(file: Buffer, edits: Record<string, (xml: string) => string | Buffer>) {
  const zip = await JSZip.loadAsync(file);
  for (const [part, edit] of Object.entries(edits)) zip.file(part, edit((await zip.file(part)?.async('string')) ?? ''));
  return zip.generateAsync({ type: 'nodebuffer', compression: 'DEFLATE' });
}
const inside = (tag: string, content: string) => (xml: string) =>
  xml.replace(new RegExp(`(<${tag}(?: [^>]*)?>).*(</${tag}>)`, 's'), (_, open, close) => open + content + close);
const withBody = (body: string, more = {}) => edited(docx, { 'word/document.xml': inside('w:body', body), ...more });
const withRows = (rows: string, more = {}) =>
  edited(xlsx, { 'xl/worksheets/sheet3.xml': inside('sheetData', rows), ...more });

/** Changes the size that the archive's directory gives for a part. */
function declaring(zip: Buffer, part: string, size: number) {
  const copy = Buffer.from(zip);
  copy.writeUInt32LE(size, copy.lastIndexOf(part) - 46 + 24);
  return copy;
}

describe('a DOCX file', () => {
  it('gives its headings, lists, tables, code, links and footnotes, and no hidden text', async () => {
    const result = await extractAsync(docx, { url });
    expect(result.markdown.split('\n\n')).toEqual([
      '# Making a sheet',
      'Stir the vat **well**.[^1] See [the sizes](https://example.com/sizes), and keep \\<b> and \\*stars\\* as text.',
      '## Steps',
      '1. Beat the rags\n   - linen\n2. Dip the mould',
      'Wait a minute.',
      '3. Press the pile',
      '| Paper | Grams |\n| --- | --- |\n| Laid | 90 |',
      '```\nif wet:\n  wait()\n```',
      '[^1]: Ten turns will do.',
    ]);
    expect(result).toMatchObject({ format: 'docx', extractor: 'docx', metadata: { title: 'The vat handbook' } });
    expect(result.metadata.date).toMatch(/^2024-03-14/);
  });

  it('gives fields, equations and tracked changes as they are shown', async () => {
    const run = (text: string, ns = 'w') => `<${ns}:r><${ns}:t>${text}</${ns}:t></${ns}:r>`;
    const fraction = `<m:f><m:num>${run('a+b', 'm')}</m:num><m:den>${run('2', 'm')}</m:den></m:f>`;
    const file = await withBody(
      `<w:p>${run('Figure ')}<w:fldSimple w:instr="SEQ Figure">${run('7')}</w:fldSimple>${run(' is ')}<m:oMath>${fraction}</m:oMath>` +
        `<w:del>${run(' old')}</w:del><w:ins>${run(' new')}</w:ins></w:p>`,
    );
    expect(await blocksOf(file)).toEqual(['Figure 7 is (a+b)/2 new']);
  });

  it.each(['Quote', 'Intense Quote', 'Quotations', 'Block Text'])('gives the style %s as a quote', async (name) => {
    const file = await withBody(
      '<w:p><w:pPr><w:pStyle w:val="Q"/></w:pPr><w:r><w:t>Rags make paper.</w:t></w:r></w:p>',
      {
        'word/styles.xml': inside(
          'w:styles',
          `<w:style w:type="paragraph" w:styleId="Q"><w:name w:val="${name}"/></w:style>`,
        ),
      },
    );
    expect(await blocksOf(file)).toEqual(['> Rags make paper.']);
  });

  it('numbers its headings', async () => {
    const level = (at: number, format: string, text: string) =>
      `<w:lvl w:ilvl="${at}"><w:numFmt w:val="${format}"/><w:lvlText w:val="${text}"/></w:lvl>`;
    const rules = `<w:abstractNum w:abstractNumId="1">${level(0, 'upperRoman', '%1')}${level(1, 'lowerLetter', '%1.%2')}</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="1"/></w:num>`;
    const heading = (at: number) =>
      `<w:p><w:pPr><w:pStyle w:val="Heading1"/><w:numPr><w:ilvl w:val="${at}"/><w:numId w:val="1"/></w:numPr></w:pPr><w:r><w:t>Pulp</w:t></w:r></w:p>`;
    const file = await withBody([0, 1, 1, 0, 1].map(heading).join(''), {
      'word/numbering.xml': inside('w:numbering', rules),
    });
    expect(await blocksOf(file)).toEqual(['I', 'I.a', 'I.b', 'II', 'II.a'].map((label) => `# ${label} Pulp`));
  });
});

describe('an XLSX file', () => {
  it('gives a section for each visible sheet, with its cells as they are shown', async () => {
    expect(await blocksOf(xlsx)).toEqual([
      '## Stock',
      'Paper in the loft',
      '| Paper | Price | Share | Made |\n| --- | --- | --- | --- |\n| Laid \\| cream | $1,234.50 | 25.6% | 14 Mar 2024 |\n| Wove | $2,469.00 |  | 15 Mar 2024 |',
      '- Note on A5: Counted twice.',
      '## Pages',
      '| Topic | URL |\n| --- | --- |\n| Sizes | https://example.com/sizes |\n| Pulp | [The pulp page](https://example.com/pulp) |\n| Felts | [On felts](https://example.com/felts) |',
    ]);
  });

  it('reads built-in formats, dates from 1904, long numbers, and cells with no place or far apart', async () => {
    const file = await withRows(
      '<row><c t="inlineStr"><is><t>Day</t></is></c><c t="b"><v>1</v></c><c r="XFD1" t="e"><v>#N/A</v></c></row>' +
        '<row><c s="1"><v>366</v></c><c><v>4006381333931</v></c><c r="XFD2"><v>0.30000000000000004</v></c></row>',
      {
        'xl/styles.xml': inside('cellXfs', '<xf numFmtId="0"/><xf numFmtId="14"/>'),
        'xl/workbook.xml': (xml) => xml.replace('<workbookPr ', '<workbookPr date1904="1" '),
      },
    );
    expect((await blocksOf(file)).at(-1)).toBe(
      '| Day | TRUE | #N/A |\n| --- | --- | --- |\n| 1905-01-01 | 4006381333931 | 0.3 |',
    );
  });
});

it('a PPTX file gives a section and a page for each visible slide, with its notes', async () => {
  const { markdown, anchors } = await extractAsync(pptx, { url });
  expect(markdown.split('\n\n')).toEqual([
    '## A tour of the mill',
    '- The **vat**\n  - [Pulp](https://example.com/pulp)\n- The loft',
    '> Notes:\n>\n> Mind the wet floor.',
    '## Slide 3',
    'What we sell',
    '| Paper | Grams |\n| --- | --- |\n| Laid | 90 |',
  ]);
  expect(anchors).toEqual([
    { line: 0, id: 'page=1' },
    { line: 10, id: 'page=3' },
  ]);
});

describe('an office file', () => {
  it('is known by its own parts, whatever its label and whatever it embeds', async () => {
    const zip = await JSZip.loadAsync(pptx);
    const file = await zip.file('ppt/embeddings/a.docx', docx).generateAsync({ type: 'nodebuffer' });
    expect((await extractAsync(file, { url, contentType: 'application/msword' })).format).toBe('pptx');
  });

  it('gives its links to a crawl', async () => {
    expect((await readPage(docx, { url })).outlinks()).toEqual(['https://example.com/sizes']);
  });

  it('says when it is cut off, old, locked, a mere archive, or needs the asynchronous call', async () => {
    const archive = await new JSZip().file('a.txt', 'a').generateAsync({ type: 'nodebuffer' });
    const legacy = Buffer.from('d0cf11e0a1b11ae1', 'hex');
    const readings = await Promise.all(
      [docx.subarray(0, -100), legacy, archive].map((file) => readPage(file, { url })),
    );
    expect(readings).toMatchObject([
      { reason: 'invalid-content', message: 'The DOCX file is damaged, or is not a DOCX file' },
      { reason: 'unsupported-content', message: expect.stringContaining('password') },
      { reason: 'unsupported-content', message: expect.stringContaining('DOCX, XLSX and PPTX') },
    ]);
    expect(() => extract(docx, { url })).toThrow('extractAsync');
  });

  it.each([
    ['word/document.xml', docx],
    ['xl/sharedStrings.xml', xlsx],
    ['ppt/slides/slide1.xml', pptx],
  ])('fails alone when %s is a zip bomb, whether or not it admits its size', async (part, file) => {
    const padded = await edited(file, { [part]: (xml) => xml + ' '.repeat(1 << 20) });
    const files = [declaring(padded, part, 2 ** 31), declaring(padded, part, 100_000), padded];
    expect(await Promise.all(files.map((each) => readPage(each, { url })))).toMatchObject([
      { reason: 'input-limit', message: 'The file unpacks to more than 250 MB' },
      { reason: 'invalid-content' },
      { kind: 'content' },
    ]);
  });

  it('is refused when one long string fills many cells, or its XML nests without end', async () => {
    const repeated = await withRows('<row><c t="s"><v>0</v></c><c t="s"><v>0</v></c></row>'.repeat(1000), {
      'xl/sharedStrings.xml': inside('sst', `<si><t>${'a'.repeat(1 << 20)}</t></si>`),
    });
    expect(await readPage(repeated, { url })).toMatchObject({ reason: 'output-limit' });
    expect(await readPage(await withBody('<w:p>'.repeat(1000)), { url })).toMatchObject({ reason: 'input-limit' });
  });
});
