import { extract } from '@pagemill/extract';

const url = 'https://example.com/notes/harbour';
export const sentences = [
  'The harbour is quietest just before sunrise, when the water is flat and the only sound comes from ropes tapping against masts.',
  'Visitors are often surprised by how quickly the channel changes, so regular crews keep their own notes and check them daily.',
  'The staff are glad to answer questions, and they would much rather be asked twice than launch the rescue boat even once.',
  'In the evening the quay fills with people carrying crates, folding sails and arguing gently about what the weather will do.',
];
export const [first, second, third, last] = sentences.map((sentence) => `<p>${sentence}</p>`);
export const links = (names: string[]) =>
  `<ul>${names.map((name) => `<li><a href="/${name}">${name}</a></li>`).join('')}</ul>`;
/** Enough classes that the page is not taken for a plain one, all of whose body is kept. */
const menus = ['shop', 'news', 'sport', 'help', 'jobs'].map(
  (name) =>
    `<div class="menu-${name}"><ul class="menu">${links([`${name}1`, `${name}2`]).slice(4)}<a href="/">all</a></div>`,
);

export function site(body: string, after = ''): string {
  return `<title>The harbour</title><header class="site-header"><nav class="nav">${menus.join('')}</nav></header>
    <main class="site-main"><article class="post"><h1>The harbour</h1><div class="entry-content">${body}</div></article>${after}</main>
    <footer class="site-footer"><p>Copyright 2024 Example Notes. All rights reserved.</p>${links(['Privacy', 'Terms'])}</footer>`;
}
export const markdownOf = (html: string, options = {}) => extract(html, { url, ...options }).markdown;
export const amid = (part: string) => markdownOf(site(first + second + part + third + last));
