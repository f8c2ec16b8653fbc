import { extract } from '@pagemill/extract';
import { describe, expect, it } from 'vitest';
import { amid, first, last, links, markdownOf, second, site, third } from './site.js';

const count = (markdown: string, text: string) => markdown.split(text).length - 1;

describe('inside the content, nothing goes without a reason', () => {
  it.each([
    '<figure><img src="/q.jpg"><figcaption>The quay at dawn. Photo: Ada Byrne / Getty Images</figcaption></figure>',
    '<div class="wp-caption"><img src="/q.jpg"><p class="wp-caption-text">The quay at dawn © Ada Byrne</p></div>',
    '<aside class="note">The quay at dawn is slippery.</aside>',
    `<ul><li>${third}<ul><li><a href="/a">The quay at dawn</a><li>Share<li>Menu</ul><li>Then the ferry goes out.</ul>`,
  ])('%s', (part) => expect(amid(part)).toContain('The quay at dawn'));

  it('but a bare credit, a sign-up form and an advertisement do', () => {
    const markdown = amid(`<figure><img src="/q.jpg"><figcaption>Photo: Getty Images</figcaption></figure>
      <div class="newsletter"><p>Sign up for our newsletter.</p><input><button>Go</button></div><div class="ad">Advertisement</div>`);
    expect(markdown).toContain('q.jpg');
    expect(markdown).not.toMatch(/Getty|Sign up|Advertisement/);
  });

  it('keeps a headline that a byline and a share bar part from the text', () => {
    const between = `<div class="byline">By Ada Byrne</div><div class="share">${links(['Facebook', 'Email'])}</div>`;
    expect(markdownOf(site(between + first + second + third))).toMatch(/^# The harbour\n/);
  });

  it('keeps a last paragraph in Chinese, and a last code block', () => {
    const [a, b, c] = [
      '港口在日出之前最为安静，水面平静，只有绳索轻敲桅杆的声音。',
      '游客常常惊讶于航道变化之快，所以船员每天都会核对自己的记录。',
      '明天再见。',
    ];
    expect(markdownOf(site(`<p>${a.repeat(3)}</p><p>${b.repeat(3)}</p><p>${c}</p>`))).toContain(c);
    const code = '<div class="group"><div class="scroll"><pre>tide --next</pre></div></div>';
    expect(markdownOf(site(first + second + third + last + code))).toContain('tide --next');
  });
});

describe('what a reader can open stays', () => {
  it.each([
    '<div><div>When is the quay open?</div><div class="hidden"><p>The quay at dawn is open.</p></div></div>',
    '<div><button><h3>Hours</h3></button><div class="hidden"><p>The quay at dawn is open.</p></div></div>',
    '<div class="slick-slide" aria-hidden="true"><p>The quay at dawn is open to all who sail.</p></div>',
  ])('%s', (part) => expect(amid(part)).toContain('The quay at dawn'));

  it.each([
    '<div><div>Opening hours.</div><div class="hidden"><p>The quay at dawn is open.</p></div></div>',
    '<div class="slick-slide slick-cloned" aria-hidden="true"><p>The quay at dawn is open to all who sail.</p></div>',
  ])('but not %s', (part) => expect(amid(part)).not.toContain('The quay at dawn'));
});

describe('what an author says again stays', () => {
  it('where long texts differ in one late word', () => {
    const text = (end: string) =>
      `${third.slice(3, -4)} ${last.slice(3, -4)} It is ${end} by noon, as a rule of thumb.`;
    const parts = (one: string, other: string) =>
      amid(`<p>${text(one)}</p><div>${text(other).replaceAll(' ', '\n  ')}</div>`);
    expect(count(parts('wet', 'dry'), 'by noon')).toBe(2);
    expect(count(parts('wet', 'wet'), 'by noon')).toBe(1);
  });

  it('under each of twelve products', () => {
    const product = (at: number) =>
      `<section><h2>Product ${at}</h2><h3>Dosage</h3>${second}<h3>Warnings</h3>${third}${last}</section>`;
    const markdown = markdownOf(site(first + Array.from({ length: 12 }, (_, at) => product(at)).join('')));
    expect([second, third, last].map((paragraph) => count(markdown, paragraph.slice(3, -4)))).toEqual([12, 12, 12]);
  });

  it('with another address', () => {
    const link = (year: number) =>
      `<li><a href="/${year}.pdf">Download the tide tables for the whole of this year as a PDF</a>`;
    expect(count(amid(`<ul>${link(2023)}${link(2024)}</ul>`), 'Download the tide')).toBe(2);
  });
});

describe('a page that is only a list keeps it', () => {
  const names = ['Mooring fees', 'Winter storage', 'Outboard repairs', 'Crew wanted', 'Lost and found', 'Race results'];
  it.each([
    (name: string, at: number) =>
      `<tr><td><a href="/f/${at}">${name} and other talk</a><td>${at + 3} topics<td><a href="/u/${at}">ada${at}</a>`,
    (name: string, at: number) =>
      `<div class="node"><div class="node-title"><a href="/f/${at}">${name} and other talk</a></div><div class="node-stats">${at + 3} topics</div></div>`,
  ])('of rows or of cards', (entry) => {
    const entries = names.map(entry).join('');
    const markdown = markdownOf(site(entries.startsWith('<tr') ? `<table>${entries}</table>` : entries));
    for (const name of names) expect(markdown).toContain(name);
  });
});

it('leaves a manual’s name, menus and pagers out of its page', () => {
  const menu = ['fs', 'net', 'os'].map((name) => `<li><a href="${name}.html">${name}</a>`).join('');
  const { markdown, metadata } = extract(
    `<title>Tides | Harbour v2 Documentation</title><div id="column"><header><h1>Harbour v2 documentation</h1><ul>${menu}</ul></header>
     <div id="api"><h2>Tides</h2><p>Available languages: <a rel="alternate" href="../fr/tides.html">fr</a></p>${first}${second}
     <p>Next: <a rel="next" href="winds.html">Winds</a></p></div></div>`,
    { url: 'https://example.com/api/tides.html' },
  );
  expect(markdown).toBe(`## Tides\n\n${first.slice(3, -4)}\n\n${second.slice(3, -4)}`);
  expect(metadata.title).toBe('Tides');
});
