import { readPage } from '@pagemill/extract';

const SPLICES = [
  ...[
    '<',
    '>',
    '</',
    '"',
    "'",
    '&',
    '&#x',
    '&#0;',
    '\0',
    '\r',
    '\xff',
    '\xef\xbb\xbf',
    '<!--',
    '-->',
    '<![CDATA[',
    '```',
    '---\n',
  ],
  ...[
    '<table>',
    '<td colspan=999999999 rowspan=0>',
    '</table>',
    '<li>',
    '<ol start=-1e9>',
    '<pre>',
    '</pre>',
    '<math>',
    '<svg>',
  ],
  ...[
    '<h1>',
    '</h1>',
    '<time>',
    '<b><i>',
    '<a href="javascript:alert(1)">',
    '<a href="//[">',
    '<img srcset=", ,">',
    '<base href="x:">',
  ],
  ...[
    '<script type=application/ld+json>{"@type":"Article","author":[[{"@id":{}}]],"image":[null]}</script>',
    '<meta charset=utf-16>',
  ],
  ...[
    '<span itemprop=author>',
    '<p class=byline>By ',
    '<noscript>',
    '<template>',
    '<div role=table>',
    '<title>',
    '<label>',
  ],
];
const TYPES = [
  'text/html; charset=utf-8',
  'text/html; charset=utf-8',
  'text/html',
  'text/markdown; charset=utf-8',
  'text/plain',
  undefined,
];

/** A damaged copy of a page. The same seed does the same damage. */
function mutate(page: Buffer, seed: number): Buffer {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const below = (limit: number): number => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  let text = page.toString('latin1');
  for (let edits = 1 + below(12); edits > 0; edits--) {
    const at = below(text.length);
    const end = at + below(200);
    const choices = [
      () => text.slice(0, at) + text.slice(end),
      () => text.slice(0, at) + text.slice(at, end).repeat(below(40)) + text.slice(end),
      () => text.slice(0, at) + SPLICES[below(SPLICES.length)] + text.slice(at),
      () => text.slice(0, at) + SPLICES[below(SPLICES.length)].repeat(below(700)) + text.slice(at),
    ];
    text = choices[below(choices.length)]();
  }
  return Buffer.from(below(10) === 0 ? text.slice(0, below(text.length)) : text, 'latin1');
}

/** Reads a damaged copy of a page, and says which promise the extractor broke, if any. */
export async function faultOf(page: Buffer, seed: number): Promise<string | undefined> {
  const options = {
    url: 'https://example.com/a/b',
    contentType: TYPES[seed % TYPES.length],
    selector: seed % 11 === 0 ? 'p, table, h1' : undefined,
    readability: seed % 97 === 0,
  };
  const reading = await readPage(mutate(page, seed), options);
  if (reading.outlinks().some((url) => !/^https?:/.test(url))) return 'an outlink is not http(s)';
  if (reading.kind === 'refused') {
    return reading.reason === 'unexpected' || reading.message.includes('time limit') ? reading.message : undefined;
  }
  if (reading.kind !== 'content') return undefined;
  const { extraction } = reading;
  if (extraction.markdown.trim() === '' || extraction.markdown.includes('\0'))
    return 'the Markdown is empty or has a NUL';
  if (Object.values(extraction.metadata).some((value) => value === '' || /[\0\n\r]/.test(String(value)))) {
    return 'a field is empty or not one line';
  }
  if (/<script|<[^<>]* (?:href|src)="javascript:/i.test(extraction.html())) return 'the cleaned HTML can run a script';
  return undefined;
}
