import { expect, it } from 'vitest';
import { extract } from '../src/index.js';

/** Each anchor's id, and the line that it points at. */
function anchorsOf(html: string) {
  const { markdown, anchors = [] } = extract(`<main><p>Lead.</p>${html}<p>End.</p></main>`, {
    url: 'https://example.com/',
    selector: 'main',
  });
  return anchors.map(({ id, line }) => [id, markdown.split('\n')[line]]);
}

it.each([
  ['on it', '<h2 id="wheel">The wheel</h2>'],
  ['inside it', '<h2><a name="wheel"></a>The wheel</h2>'],
  ['before it', '<a id="wheel"></a>\n<h2>The wheel</h2>'],
  ['on its section', '<div id="wheel"><div class="titlepage"><h2>The wheel</h2></div></div>'],
  ['that it spells', '<section id="wheel"><span id="id7"></span><h2 id=":r1:">The wheel</h2></section>'],
  ['that its permalink names', '<section id="wheel"><h2 id="the-wheel">The wheel<a href="#wheel">¶</a></h2></section>'],
])("a heading's anchor is the id %s", (_, html) => {
  expect(anchorsOf(html)).toEqual([['wheel', '## The wheel']]);
});

it('an id that opens another place is no anchor', () => {
  expect(anchorsOf('<p id="text">Text.</p><h2>One</h2><h2 id="a">Two</h2><h2 id="a">Three</h2>')).toEqual([
    ['a', '## Two'],
  ]);
});

it('terms have anchors too, on the right line after code and inside a quote', () => {
  const html =
    '<pre>a\n\nb</pre><dl><dt id="the race">Race</dt><dd>A channel.</dd></dl><blockquote><h3 id="q">Q</h3></blockquote>';
  expect(anchorsOf(html)).toEqual([
    ['the%20race', '**Race**'],
    ['q', '> ### Q'],
  ]);
});
