import { describe, expect, test } from 'vitest';
import { markdownOf, parser } from './render.js';

describe('a relative time is written as its date', () => {
  test.each(['3 hours ago', 'vor 3 Stunden', '3時間前', 'il y a une heure', 'Yesterday at 10:30', '3h', '٣ ساعات'])(
    '%s',
    (text) =>
      expect(markdownOf(`<p>At <time datetime="2024-03-03T10:30:00Z">${text}</time></p>`)).toBe('At 2024-03-03'),
  );

  test('and so is a named day, in the language of the page', () => {
    expect(markdownOf('<html lang="fi"><time datetime="2024-03-03">eilen</time>')).toBe('2024-03-03');
  });

  test.each(['3 March 2024', 'March 3', '3.3.', '10:30', '7 pm', '3月3日', 'Easter'])('but not %s', (text) =>
    expect(markdownOf(`<p>At <time datetime="2024-03-03T10:30">${text}</time></p>`)).toBe(`At ${text}`),
  );
});

describe('what a CDN masks', () => {
  const hex = (text: string, key: number) =>
    Buffer.from([key, ...Buffer.from(text).map((byte) => byte ^ key)]).toString('hex');
  const masked = (text: string, key: number) =>
    `<a href="/cdn-cgi/l/email-protection#${hex(text, key)}"><span class="__cf_email__" data-cfemail="${hex(text, key)}">[email&#160;protected]</span></a>`;

  test.each([7, 99])('stays masked if it is an address, whatever the key: %i', (key) => {
    expect(markdownOf(`<p>Write to ${masked('ada@example.com', key)}</p>`)).toBe('Write to [email protected]');
  });

  test.each(['logo@2x.png', 'react@18.2.0', 'git@example.com'])('is restored if it is not: %s', (text) => {
    expect(markdownOf(`<p>Use ${masked(text, 7)}</p><pre>get ${masked(text, 9)}</pre>`)).toBe(
      `Use ${text}\n\n\`\`\`\nget ${text}\n\`\`\``,
    );
  });
});

test.each([
  ['<p>砥石を\n  水に<b>浸す</b>\nこと。 続く</p>', '砥石を水に**浸す**こと。 続く'],
  ['<p>한국어\n문장</p>', '한국어 문장'],
  ['<p>H<span style="vertical-align: sub">2</span>O</p>', 'H<sub>2</sub>O'],
  [
    '<p>A<span class="sidenote">One.</span> b<sup>7</sup><span class="footnote-text" hidden>Two.</span></p>',
    'A[^1] b[^7]\n\n[^1]: One.\n\n[^7]: Two.',
  ],
  ['<video controls><source src="/a.mp4">No video.</video>', '[Video](https://example.com/a.mp4)'],
  ['<p>A</p><video autoplay muted src="/a.mp4"></video><iframe src="/ads/1"></iframe>', 'A'],
  ['<p>See https://example.com/_a_/b*c*d, *then*.</p>', 'See <https://example.com/_a_/b*c*d>, \\*then\\*.'],
  ['<p>See https://example.com/a_b_c.</p>', 'See https://example.com/a_b_c.'],
  ['<p><span class="c1">Har</span><span class="c2">bour</span></p>', 'Harbour'],
])('%s', (html, markdown) => expect(markdownOf(html)).toBe(markdown));

test('a backslash and a bar in code leave their cell whole', () => {
  const markdown = markdownOf('<table><tr><th>Pattern<th>Use<tr><td><code>a\\|b*</code><td>either</table>');
  expect(markdown.split('\n')[2].split('|')).toHaveLength(4);
  expect(parser.render(markdown)).toContain('<td><code>a\\|b*</code></td>\n<td>either</td>');
});
