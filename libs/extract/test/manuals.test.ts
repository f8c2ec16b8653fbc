import { expect, it } from 'vitest';
import { first, markdownOf, second, third } from './site.js';

const manual = (body: string) => markdownOf(`<meta name="generator" content="Docutils"><title>Tides</title>${body}`);
const pages = ['Berths', 'Buoys', 'Charts', 'Ferries', 'Locks', 'Pilots'].map(
  (name) => `<a href="${name}.html">${name}</a>`,
);

it('a manual loses a row of links to the pages around it', () => {
  const pager = '<p><a href="a.html">Previous</a> | <a href="i.html">Contents</a> | <a href="c.html">Next</a></p>';
  const markdown = manual(
    `<h1>Tides</h1>${first}${pager}${second}<p><a href="i.html">Contents</a> of the hold.</p>${third}`,
  );
  expect(markdown).not.toContain('Previous');
  expect(markdown).toContain('of the hold');
});

it('a manual loses a navigation bar that stands inside its body', () => {
  const bar = `<div class="navbar">${pages.map((page) => `<div>${page}</div>`).join('')}</div>`;
  const markdown = manual(`<div id="content"><h1>Tides</h1>${bar}${first}${second}${third}</div>`);
  expect(markdown).toContain('The harbour is quietest');
  expect(markdown).not.toContain('Buoys');
});

it('a manual keeps a short section of links beside a long one', () => {
  const markdown = manual(`<div id="content"><h1>Tides</h1>${first}
    <div class="section"><h2>Imports</h2><p>${pages.join(', ')}</p></div>
    <div class="section"><h2>Use</h2>${second}${third}<pre>tides --today</pre></div></div>`);
  expect(markdown).toContain('Buoys');
});

it('a manual keeps the text before a heading that repeats its title', () => {
  expect(manual(`<div id="content">${first}<p>Then:</p><h2>Tides</h2>${second}${third}</div>`)).toMatch(
    /^The harbour.*\n\nThen:/,
  );
});
