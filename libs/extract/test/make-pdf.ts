import { constants, deflateRawSync, deflateSync } from 'node:zlib';

export type Text = [text: string, x: number, y: number, size?: number, font?: 'Sans' | 'Bold' | 'Mono' | 'Japanese'];

/**
 * A PDF whose pages are the given content streams, or texts placed from the top left of a 600 by 800 page. A string among
 * the texts is drawn as it is. Page n is object 2n + 2, and `extra` objects follow the pages.
 */
export function makePdf(
  pages: ((Text | string)[] | { filter: string; data: Buffer })[],
  { info = '', catalog = '', extra = [] as string[] } = {},
): Buffer {
  const fonts =
    '/Bold<</Type/Font/Subtype/Type1/BaseFont/Helvetica-Bold>>' +
    '/Japanese<</Type/Font/Subtype/Type0/BaseFont/HeiseiMin-W3/Encoding/90ms-RKSJ-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType0/BaseFont/HeiseiMin-W3/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 2>>/FontDescriptor<</Type/FontDescriptor/FontName/HeiseiMin-W3/Flags 6>>>>]>>' +
    '/Sans<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>/Mono<</Type/Font/Subtype/Type1/BaseFont/Courier>>';
  const objects = [
    `<</Type/Catalog/Pages 2 0 R${catalog}>>`,
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, index) => `${4 + index * 2} 0 R`).join(' ')}]>>`,
    `<<${info}>>`,
    ...pages.flatMap((page, index) => {
      const stream = Array.isArray(page)
        ? page.map((text) => (typeof text === 'string' ? text : show(text))).join('\n')
        : page.data.toString('latin1');
      return [
        `<</Type/Page/Parent 2 0 R/StructParents ${index}/MediaBox[0 0 600 800]/Resources<</Font<<${fonts}>>>>/Contents ${5 + index * 2} 0 R>>`,
        `<</Length ${stream.length}${Array.isArray(page) ? '' : `/Filter${page.filter}`}>>\nstream\n${stream}\nendstream`,
      ];
    }),
    ...extra,
  ];
  let file = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  objects.forEach((object, index) => {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  });
  const trailer = `trailer\n<</Size ${objects.length + 1}/Root 1 0 R/Info 3 0 R>>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + table + trailer, 'latin1');
}

function show([text, x, y, size = 10, font = 'Sans']: Text) {
  return `BT /${font} ${size} Tf ${x} ${800 - y} Td (${text}) Tj ET`;
}

/** A small PDF whose one page inflates to this many megabytes of a pattern. */
export function inflating(pattern: string, megabytes: number) {
  const block = deflateRawSync(Buffer.alloc(1 << 20, pattern), { finishFlush: constants.Z_FULL_FLUSH });
  const stream = Buffer.concat([Buffer.from([0x78, 0x9c]), ...Array(megabytes).fill(block), deflateRawSync('')]);
  return makePdf([{ filter: '[/FlateDecode/FlateDecode]', data: deflateSync(stream) }]);
}
