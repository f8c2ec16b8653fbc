import { describe, expect, test } from 'vitest';
import { markdownOf } from './render.js';

describe('a signature', () => {
  const entry = (name: string, body: string) =>
    `<dl class="py"><dt class="sig sig-object" id="${name}"><b>${name}</b>(<em>x</em>: <a href="/int">int</a>)
     <a class="reference" href="/src">[source]</a><a href="#${name}">¶</a></dt><dd>${body}</dd></dl>`;

  test('is a heading in code style, one level below what it belongs to', () => {
    expect(
      markdownOf(`<h2>Tides</h2>${entry('Tide', `A tide.${entry('rise', 'Rises.')}`)}${entry('ebb', 'Ebbs.')}`),
    ).toBe('## Tides\n\n### `Tide(x: int)`\n\nA tide.\n\n#### `rise(x: int)`\n\nRises.\n\n### `ebb(x: int)`\n\nEbbs.');
  });

  test.each([
    ['<dl class="def"><dt id="i"><span>: </span><b>rand</b> (<var>n</var>)</dt></dl>', '## `rand (n)`'],
    ['<dl><dt id="i"><code>open(path)</code></dt></dl>', '## `open(path)`'],
    ['<h4 class="code-header">fn <a href="#method.source">source</a>()</h4>', '#### `fn source()`'],
    [
      '<span class="structfield"><code>a: u8</code></span><span class="structfield"><code>b: u8</code></span>',
      '## `a: u8`\n\n## `b: u8`',
    ],
    [
      '<h3>run</h3><div class="memproto"><table><tr><td>void run<td>()</table></div>',
      '### run\n\n```\nvoid run ()\n```',
    ],
    ['<dl><dt id="neap">Neap (tide)</dt><dd>A low one.</dd></dl>', '**Neap (tide)**\n\nA low one.'],
  ])('%s', (html, markdown) => expect(markdownOf(html)).toBe(markdown));
});

describe('an admonition is a quote that starts with its label', () => {
  test.each([
    '<div class="warning"><h3>Warning</h3><p>Wet.</p></div>',
    '<div class="admonition warning"><p class="admonition-title">Warning</p><p>Wet.</p></div>',
    '<div class="markdown-alert markdown-alert-warning"><p class="markdown-alert-title">Warning</p><p>Wet.</p></div>',
    '<div class="admonitionblock"><table><tr><td class="icon"><div class="title">Warning</div><td>Wet.</table></div>',
    '<dl class="section warning"><dt>Warning</dt><dd>Wet.</dd></dl>',
    '<details class="callout"><summary>Warning</summary><p>Wet.</p></details>',
    '<aside class="warning">Wet.</aside>',
    '<div class="alert alert-warning"><blockquote>Wet.</blockquote></div>',
  ])('%s', (html) => expect(markdownOf(html)).toBe('> **Warning**\n>\n> Wet.'));

  test('but a page that is called a note is none', () => {
    expect(markdownOf('<div class="note"><h1>Tides</h1><p>Wet.</p></div>')).toBe('# Tides\n\nWet.');
  });
});

describe('each tab panel comes after its own label', () => {
  test.each([
    '<ul role="tablist"><li role="tab">npm<li role="tab">Yarn</ul><div><div role="tabpanel">a</div><div role="tabpanel" hidden>b</div></div>',
    '<ul class="nav nav-tabs"><li><a href="#y">Yarn</a><li><a href="#n">npm</a></ul><div class="tab-pane" id="n">a</div><div class="tab-pane" id="y">b</div>',
    '<div class="tabbed-labels"><label>npm</label><label>Yarn</label></div><div class="tabbed-block">a</div><div class="tabbed-block">b</div>',
  ])('%s', (html) => expect(markdownOf(html)).toBe('**npm**\n\na\n\n**Yarn**\n\nb'));
});
