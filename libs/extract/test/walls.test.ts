import { readPage } from '@pagemill/extract';
import { describe, expect, it } from 'vitest';
import { bytesOf, hasData, loadPages } from '../../../bench/pages.js';
import { readHead } from '../src/metadata/head.js';
import { scan } from '../src/scan/scan.js';
import { findWall } from '../src/walls/walls.js';

const page = (title: string, body: string) =>
  `<!doctype html><html><head><title>${title}</title></head><body><nav><a href="/">Home</a> <a href="/a">About</a></nav>
  ${body}<footer>© Example Notes. All rights reserved.</footer></body></html>`;
const verdict = async (html: string, selector?: string) => {
  const reading = await readPage(html, { url: 'https://example.com/page', selector });
  return reading.kind === 'refused' ? reading.reason : 'content';
};
const form =
  '<form><label>Email <input name="u"></label><label>Password <input type="password"></label><button>Go</button></form>';
const script = '<script src="/app.js"></script>';
const consent = '<p>We and our 842 partners use cookies and data to measure audiences and show personalised ads.</p>';
const choice = '<form><button>Accept all</button><button>Reject all</button></form>';
const banner = `<div class="cookie-banner"><p>It is your choice.</p>${consent}${choice}</div>`;
const essay = `<p>${'Crawlers meet this often, and the right answer depends on who runs the site and why they chose it. '.repeat(9)}</p>`;

describe('a wall', () => {
  it.each([
    [
      'bot-challenge',
      'Just a moment...',
      `<h1>example.com</h1><p>Verifying you are human. This may take a few seconds.</p>${script}`,
    ],
    [
      'bot-challenge',
      'Just a moment...',
      '<noscript>Enable JavaScript and cookies to continue</noscript><script>window._cf_chl_opt={}</script>',
    ],
    [
      'bot-challenge',
      'Attention Required! | Cloudflare',
      '<h1>Sorry, you have been blocked</h1><p>This website is using a security service to protect itself from online attacks. The action you just performed triggered it.</p>',
    ],
    [
      'bot-challenge',
      'Access Denied',
      "<h1>Access Denied</h1>You don't have permission to access this server.<p>Reference #18.2d35</p>",
    ],
    [
      'bot-challenge',
      'example.com',
      '<p>Please enable JS and disable any ad blocker</p><script src="https://ct.captcha-delivery.com/c.js"></script>',
    ],
    [
      'bot-challenge',
      'Example',
      '<h1>Checking your browser before accessing example.com</h1><p>This process is automatic. Your browser will redirect shortly.</p><p>Please allow up to 5 seconds.</p>',
    ],
    [
      'login-wall',
      'Sign in · Example',
      `<h1>Sign in to Example</h1>${form}<p>New here? <a href="/join">Create an account</a></p>`,
    ],
    ['login-wall', 'Tide tables', '<h1>Tide tables</h1><p>You must be logged in to view this page.</p>'],
    ['login-wall', 'Example', `<h1>Welcome back</h1><p>Please log in to continue.</p>${form}`],
    ['login-wall', 'Anmelden', `<h1>Anmelden</h1>${form}`],
    [
      'soft-404',
      'Page not found – Example',
      '<h1>Oops! That page can’t be found.</h1><p>It looks like nothing was found at this location. Maybe try a search?</p>',
    ],
    ['soft-404', '404 Not Found', '<h1>Not Found</h1><p>The requested URL was not found on this server.</p>'],
    ['soft-404', 'Example', '<h1>404</h1>'],
    [
      'soft-404',
      'Page Not Found',
      '<h1>404 - Page not found</h1><p>Sorry, it may have moved. Try the home page or use the search.</p>',
    ],
    ['soft-404', 'Example', "<h1>Whoops</h1><p>The page you're looking for doesn't exist.</p>"],
    ['soft-404', 'Seite nicht gefunden', '<h1>Fehler 404</h1><p>Die gesuchte Seite existiert leider nicht mehr.</p>'],
    [
      'script-only',
      'App',
      `<noscript>You need to enable JavaScript to run this app.</noscript><div id="root"></div>${script}`,
    ],
    [
      'script-only',
      'App',
      `<noscript>We're sorry but shop doesn't work properly without JavaScript enabled. Please enable it to continue.</noscript><div id="app"></div>${script}`,
    ],
    ['script-only', 'App', `<app-root>Loading…</app-root>${script}`],
    ['script-only', 'App', `<div id="__next"></div>${script}`],
    ['script-only', 'Tides', `<h1>Tides</h1><div id="app">Loading…</div>${script}`],
    ['script-only', 'Приливы', `<h1>Приливы</h1><p>Загрузка данных</p>${script}`],
    ['script-only', '潮', `<div>データを読み込み中です</div>${script}`],
    ['script-only', 'Llanw', `<h1>Llanw</h1><div id="root">Wrthi'n llwytho...</div>${script}`],
    ['script-only', 'Llanw', `<div class="page-loader"><p>Arhoswch funud</p></div>${script}`],
    ['consent-wall', 'Before you continue', `<h1>Before you continue</h1>${consent}${choice}`],
    ['consent-wall', 'Tides', `<h1>Tides</h1>${banner}`],
    [
      'consent-wall',
      'Zeitung',
      '<p>Wir und unsere Partner verwenden Cookies.</p><a href="/ok">Zustimmen und weiter</a>',
    ],
    ['consent-wall', '新聞', '<h1>ご確認</h1><p>当サイトはクッキーを使用します。</p><button>すべて同意する</button>'],
    ['consent-wall', 'Газета', '<p>Мы используем файлы куки.</p><form><input type="submit" value="Принять"></form>'],
    ['consent-wall', 'Blað', '<p>Við notum cookies á vefnum.</p><form><button>Já</button><button>Nei</button></form>'],
  ])('is a %s: %s, %s', async (wall, title, body) => {
    expect(await verdict(page(title, body))).toBe(wall);
    expect(await verdict(page(title, body), 'body')).toBe(wall);
  });
});

describe('a real page', () => {
  it.each([
    ['Just a moment', `<h1>Just a moment</h1><p>The page says "Verify you are human" and waits.</p>${essay}`],
    ['Just a moment', '<h1>Just a moment</h1><p>A heron lifts from the weir,<br>and the river closes behind it.</p>'],
    [
      'Why sites ask you to verify you are human',
      `<h1>Why sites ask</h1><p>They want to verify you are human.</p>${essay}`,
    ],
    [
      '404 Not Found - HTTP',
      '<h1>404 Not Found</h1><p>This status code means that the server has no resource at the address. It does not say whether that will last.</p>',
    ],
    [
      'Page not found: a design guide',
      `<h1>Page not found: a design guide</h1><p>Never write that the page you requested is gone.</p>${essay}`,
    ],
    ['Login', '<h1>Login</h1><p>Send the name and password to this endpoint to get a token.</p><pre>POST /login</pre>'],
    ['Opening hours', `<h1>Opening hours</h1><p>We open at eight.</p><div>${form}</div>`],
    ['Opening hours', '<h1>Opening hours</h1><p>We open at eight.</p><p>You must be logged in to post a comment.</p>'],
    ['Contact', '<h1>Contact</h1><p>Write to us.</p><div class="g-recaptcha"></div>'],
    ['Notice', `<noscript>Please enable JavaScript.</noscript><p>Closed today.</p>${script}`],
    [
      'Tip',
      '<h1>Tip</h1><p>If the printer says access denied, you need to log in again. Then switch it off, count to ten and switch it on.</p>',
    ],
    ['Guides', `<h1>Guides</h1><ul><li><a href="/k">Kale</a><li><a href="/c">Chard</a></ul>${script}`],
    ['Printing', '<h1>Printing</h1><p>You need to log in to use the printer.</p>'],
    ['Hello', `<h1>Hello</h1>${script}`],
    ['Hours', `<h1>Hours</h1><p>We open at eight.</p>${banner}`],
    ['Hours', `<h1>Hours</h1><p>We open at eight.</p>${consent}${choice}`],
    ['Heron', `<main><h1>Heron</h1><img src="/heron.jpg" alt="A heron"></main>${banner}`],
    ['Cookie policy', `<h1>Cookie policy</h1>${consent}<p>See the <a href="/terms">user agreement</a> too.</p>`],
    ['Cookie policy', `<main><h1>Cookie policy</h1>${consent}</main>${banner}`],
    [
      'Oat cookies',
      '<h1>Oat cookies</h1><p>Bake the cookies for ten minutes.</p><button>Print</button><button>Save</button>',
    ],
    ['Notice', `<div id="app"><h1>Notice</h1><p>Closed today.</p></div>${script}`],
    ['Part one', `<h1>Part one</h1><p>To be continued…</p>${script}`],
    ['Bay', `<h1>Bay</h1><p>Closed today.</p><div class="spinner"></div>${script}`],
  ])('is kept: %s, %s', async (title, body) => {
    expect(await verdict(page(title, body))).toBe('content');
  });

  it('is never taken for a wall among the labelled pages', ({ skip }) => {
    skip(!hasData, 'the labelled pages are absent; see docs/accuracy.md');
    const walled = loadPages().filter((labelled) => {
      const table = scan(bytesOf(labelled));
      const wall = findWall(table, readHead(table, new URL(labelled.url)), undefined);
      table.release();
      return wall !== undefined && labelled.text !== '';
    });
    // This one was saved while it showed a challenge.
    expect(walled.map(({ title }) => title)).toEqual(["Making sure you're not a bot!"]);
  });
});
