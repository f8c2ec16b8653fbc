import { describe, expect, it } from 'vitest';
import { Flag, type Page } from '../src/scan/page.js';
import { scan } from '../src/scan/scan.js';
import { Tag, tagNames } from '../src/scan/tags.js';

const read = (html: string) => scan(Buffer.from(html));

/** The tree as `name(children)`, with texts in quotes. */
function sketch(page: Page, parent = 0): string {
  const parts: string[] = [];
  for (let node = parent + 1; node < page.end(parent); node = page.end(node)) {
    parts.push(
      page.tag(node) === Tag.Text ? `'${page.textOf(node)}'` : `${tagNames[page.tag(node)]}(${sketch(page, node)})`,
    );
  }
  return parts.join(' ');
}

describe('the tree', () => {
  it.each([
    ['a block ends a paragraph', '<p>a<div>b</div>', "p('a') div('b')"],
    [
      'an item ends the one before, but not an outer one',
      '<ul><li>a<ul><li>b</ul><li>c</ul>',
      "ul(li('a' ul(li('b'))) li('c'))",
    ],
    ['terms and definitions end each other', '<dl><dt>a<dd>b<dt>c</dl>', "dl(dt('a') dd('b') dt('c'))"],
    [
      'cells and rows end each other, and a row is implied',
      '<table><td>a<td>b<tr><th>c</table>d',
      "table(tr(td('a') td('b')) tr(th('c'))) 'd'",
    ],
    [
      'a stray end tag cannot leave its cell',
      '<div><table><tr><td>a</div><td>b</table></div>',
      "div(table(tr(td('a') td('b'))))",
    ],
    ['any heading end tag ends a heading', '<h2>a</h3>b', "h2('a') 'b'"],
    ['a link ends the one before', '<a href=x>a<a href=y>b</a>c', "a('a') a('b') 'c'"],
    ['an inline element that ends inside a block does not outlive it', '<b><p>a</b></p>c', "b(p('a')) 'c'"],
    ['misnested formatting is reopened', '<b>a<i>b</b>c</i>d', "b('a' i('b')) i('c') 'd'"],
    ['formatting goes on in the next paragraph', '<p><b>a<p>b</b>c', "p(b('a')) p(b('b') 'c')"],
    ['formatting that is ended late is not reopened', '<p><b>a</p></b>c', "p(b('a')) 'c'"],
    ['formatting stays in its cell', '<table><td><b>a<td>b</table>c', "table(tr(td(b('a')) td('b'))) 'c'"],
    ['a link left open ends with its block', '<p><a href=x>a</p>b', "p(a('a')) 'b'"],
    [
      'a streamed part takes the place of its fallback',
      '<main><!--$?--><template id="B:0"></template><p>wait<!--$--></p><!--/$-->on<!--/$-->c</main>' +
        '<div hidden id="S:0"><h2>a</h2><!--$?--><template id="B:1"></template>wait<!--/$--></div><div hidden id="S:1">b</div>',
      "main(h2('a') 'b' 'c')",
    ],
    [
      'a fallback stays when its part never comes',
      '<!--$?--><template id="B:0"></template>wait<!--/$-->',
      "template() 'wait'",
    ],
    [
      'the children of a shadow host fill its slots',
      '<div><template shadowrootmode=open><h2><slot name=t>none</slot></h2><slot></slot><slot name=u>c</slot></template><p>b</p><b slot=t>a</b></div>',
      "div(template(h2(b('a')) p('b') other('c')))",
    ],
    ['text after the end of the body is in the body', '<body>a</body></html><p>b', "body('a' p('b'))"],
    ['a self-closed script ends there', '<script src=x /><p>a', "script() p('a')"],
    ['a script ends only at its own end tag', '<script>a="</p>&amp;"</SCRIPT ><p>b', `script('a="</p>&amp;"') p('b')`],
    [
      'a commented script may write a script',
      '<script><!-- <script></script> --></script>a',
      "script('<!-- <script></script> -->') 'a'",
    ],
    [
      'a comment may open anywhere in a script',
      '<script>let a = 1; write("<!--<script></script>-->"); b()</script>c',
      `script('let a = 1; write("<!--<script></script>-->"); b()') 'c'`,
    ],
    ['a comment alone does not keep a script open', '<script>"<!--"</script>a', `script('"<!--"') 'a'`],
    ['a drawing may hold HTML', '<svg><foreignObject><p>a</p></foreignObject><svg/><title/></svg>b', "svg() 'b'"],
    ['nested drawings are skipped as one', '<svg><svg><text>a</text></svg><text>b</text></svg>c', "svg() 'c'"],
    ['an unclosed drawing does not take the page with it', '<svg><p>a', "svg() p('a')"],
    ['CDATA is a comment up to the next bracket', '<![CDATA[ <br><p>a', "p('a')"],
    [
      'roles stand for their elements',
      '<div role=list><span role=listitem>a</span></div><div role=heading aria-level=3>b</div>',
      "ul(li('a')) h3('b')",
    ],
  ])('%s', (_, html, tree) => {
    expect(sketch(read(html))).toBe(tree);
  });
});

it('decodes texts and attributes on demand', () => {
  const page = read('<A HREF="?a=1&amp;b=2&copy=3" class="x  é-y" download>café &lt;5&gt;</A>');
  expect(page.textOf(1)).toBe('café <5>');
  expect(page.attributes(1)).toEqual([
    ['href', '?a=1&b=2&copy=3'],
    ['class', 'x  é-y'],
    ['download', ''],
  ]);
  expect([page.hasClass(1, 'x'), page.hasClass(1, 'y'), page.attribute(1, 'id')]).toEqual([true, false, undefined]);
});

it.each([
  ['<div hidden>', true],
  ['<div style="color: red; DISPLAY : none">', true],
  ['<div aria-hidden="true">', true],
  ['<span class="label sr-only">', true],
  ['<template>', true],
  ['<noscript>', true],
  ['<div aria-hidden="false">', false],
  ['<div class="hidden md:block">', false],
  ['<div class="overflow-hidden">', false],
  ['<div hidden role="tabpanel">', false],
  ['<div hidden id="S:1">', false],
  ['<button aria-controls="x">Q</button><hr><dd id="x" hidden>', false],
  ['<a href="#x">More</a><hr><section id="x" style="display:none">', false],
  ['<button onclick="show(\'x\')">More</button><hr><div id="x" hidden>', false],
  ['<h3><button aria-expanded="false">Q</button></h3> <div hidden>', false],
  ['<div class="callout is-collapsed"><div style="display:none">', false],
  ['<span class="more-text" hidden>', false],
  ['<span class="sr-only">Five dollars</span><span aria-hidden="true">', false],
  ['<ruby><rb aria-hidden="true">', false],
  ['<button aria-controls="y">Q</button><hr><div id="x" hidden>', true],
  ['<button aria-controls="x" aria-haspopup="true">Q</button><hr><div id="x" hidden>', true],
  ['<a href="#x">Open</a><div id="x" class="modal" hidden>', true],
  ['<a href="#x">Reply</a><div id="x" hidden><textarea></textarea>', true],
  ['<div hidden role="tabpanel"><div hidden>', true],
  ['<span class="sr-only">Close</span><span class="icon" aria-hidden="true">', true],
  ['<body style="display:none">', false],
])('text inside %s is hidden: %s', (tag, isHidden) => {
  const page = read(`${tag}<b>Words`);
  expect(page.isHidden(page.size - 1)).toBe(isHidden);
});

it.each(['hidden', 'd-none', 'sr-only', 'screen-reader-text', 'element-invisible', 'show-for-sr', 'U-Hidden'])(
  'the class %s hides its text wherever it stands in the attribute',
  (name) => {
    for (const before of ['', 'a ', 'ab ', 'abc ', 'abcd ']) {
      for (const after of ['', ' z']) expect(read(`<p class="${before}${name}${after}">Words`).isHidden(2)).toBe(true);
    }
  },
);

it('gives a reopened link its address', () => {
  const page = read('<b><a href="/x">a</b>b</a>c');
  expect(sketch(page)).toBe("b(a('a')) a('b') 'c'");
  expect(page.landmarks.anchors.map((link) => page.attribute(link, 'href'))).toEqual(['/x', '/x']);
});

it('keeps the line breaks between the lines of a code block', () => {
  const page = read('<pre><div>a</div>\n<div>b</div></pre>');
  expect([page.textOf(1), page.has(2, Flag.Code)]).toEqual(['a\nb', true]);
});

describe('limits', () => {
  it('flattens deep nesting and keeps its text', () => {
    const page = read(`${'<div>'.repeat(5000)}a`);
    let depth = 0;
    for (let node = page.size - 1; node > 0; node = page.parent(node)) depth++;
    expect(page.textOf(0)).toBe('a');
    expect(depth).toBeLessThanOrEqual(512);
  });

  it('refuses a million nested tags, and an element with too many attributes', () => {
    expect(() => read('<div>'.repeat(1e6))).toThrow(/more than 20,?000 deep/);
    expect(() => read(`<p${' a'.repeat(1001)}>`)).toThrow(/more than 1,?000 attributes/);
  });
});
