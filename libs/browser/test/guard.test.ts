import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createFetcher } from '@pagemill/fetch';
import { chromium } from 'playwright-core';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { cleanUp, scratchFolder, until } from '../../../test/support/cli.js';
import { serveDns } from '../../../test/support/dns.js';
import { needChromium } from '../../../test/support/programs.js';
import { PROSE, useRenderer } from './support.js';

const { fetcher: permissive, site, render, htmlOf } = useRenderer();
afterAll(cleanUp);

/** A loopback port that notes any TCP connection or UDP packet, even one that never becomes a request. */
async function tripwire() {
  const wire = { port: 0, isTripped: false };
  const tcp = createServer((socket) => {
    wire.isTripped = true;
    socket.destroy();
  });
  await once(tcp.listen(0, '127.0.0.1'), 'listening');
  wire.port = tcp.address().port;
  const udp = createSocket('udp4', () => {
    wire.isTripped = true;
  });
  await once(udp.bind(wire.port, '127.0.0.1'), 'listening');
  onTestFinished(() => void [tcp.close(), udp.close()]);
  return wire;
}

/** Each way for a page to reach `host`, as a script. */
const ESCAPES: Record<string, (host: string) => string> = {
  fetch: (host) => `fetch('http://${host}/', { method: 'POST', body: 'x', mode: 'no-cors' })`,
  xhr: (host) => `const xhr = new XMLHttpRequest(); xhr.open('GET', 'http://${host}/'); xhr.send()`,
  'an address in decimal': (host) => `fetch('http://${host.replace('127.0.0.1', '2130706433')}/')`,
  'a name': (host) => `fetch('http://${host.replace('127.0.0.1', 'inside.test')}/')`,
  redirect: (host) => `fetch('/redirect?${host}')`,
  script: (host) => `add('script', { src: 'http://${host}/' })`,
  'style sheet': (host) => `add('link', { rel: 'stylesheet', href: 'http://${host}/' })`,
  image: (host) => `add('img', { src: 'http://${host}/' })`,
  video: (host) => `add('video', { src: 'http://${host}/', preload: 'auto' })`,
  font: (host) => `new FontFace('mill', 'url(http://${host}/)').load()`,
  frame: (host) => `add('iframe', { src: 'http://${host}/' })`,
  'redirected frame': (host) => `add('iframe', { src: '/redirect?${host}' })`,
  'sandboxed frame': (host) => `add('iframe', { sandbox: 'allow-scripts', src: '/fetch.html?${host}' })`,
  object: (host) => `add('object', { data: 'http://${host}/' })`,
  form: (host) =>
    `add('iframe', { name: 'f' }); add('form', { action: 'http://${host}/', method: 'post', target: 'f' }).submit()`,
  'pop-up': (host) => `open('http://${host}/')`,
  beacon: (host) => `navigator.sendBeacon('http://${host}/')`,
  'event source': (host) => `new EventSource('http://${host}/')`,
  worker: (host) => `new Worker('/fetch.js?${host}')`,
  'shared worker': (host) => `new SharedWorker('/fetch.js?${host}')`,
  // By the prototype, in case the method has been replaced.
  'service worker': (host) =>
    `ServiceWorkerContainer.prototype.register.call(navigator.serviceWorker, '/fetch.js?${host}')`,
  WebSocket: (host) => `new WebSocket('ws://${host}/')`,
  "a worker's WebSocket": (host) => `new Worker(URL.createObjectURL(new Blob(["new WebSocket('ws://${host}/')"])))`,
  WebTransport: (host) => `new WebTransport('https://${host}/')`,
  'WebRTC over UDP': (host) => `call('stun:${host}')`,
  'WebRTC over TCP': (host) => `call('turn:${host}?transport=tcp')`,
  preconnect: (host) => `add('link', { rel: 'preconnect', href: 'http://${host}/' })`,
  prefetch: (host) => `add('link', { rel: 'prefetch', href: 'http://${host}/' })`,
  'speculation rules': (host) =>
    `add('script', { type: 'speculationrules', text: '{"prefetch":[{"urls":["/redirect?${host}"]}]}' })`,
};

async function escapingPage() {
  const wires = Object.fromEntries(
    await Promise.all(Object.keys(ESCAPES).map(async (name) => [name, await tripwire()])),
  );
  const scripts = Object.entries(ESCAPES).map(
    ([name, reach]) => `<script>{${reach(`127.0.0.1:${wires[name].port}`)}}</script>`,
  );
  const html = `<body>${PROSE}<script>
    const add = (name, properties) => document.body.appendChild(Object.assign(document.createElement(name), properties));
    const call = (urls) => {
      const peer = (window[urls] = new RTCPeerConnection({ iceServers: [{ urls, username: 'a', credential: 'b' }] }));
      peer.createDataChannel('');
      peer.setLocalDescription();
    };
    </script>${scripts.join('')}<script>setTimeout(() => add('hr'), 2500)</script>`;
  const fetchQuery = "fetch('http://' + location.search.slice(1), { mode: 'no-cors' })";
  const home = await site({
    '/': html,
    '/redirect': (response) => response.writeHead(302, { location: `http://${response.req.url.split('?')[1]}/` }).end(),
    '/fetch.js': fetchQuery,
    '/fetch.html': `<script>${fetchQuery}</script>`,
  });
  return { home, html, tripped: () => Object.keys(wires).filter((name) => wires[name].isTripped) };
}

describe('the ways out of a page', () => {
  it('lead to a private address in a browser that is not guarded', async (context) => {
    const { home, tripped } = await escapingPage();
    const args = [
      '--host-resolver-rules=MAP inside.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
      '--disable-features=WebRtcHideLocalIpsWithMdns,MediaRouter',
    ];
    const browser = await chromium.launchPersistentContext('', { executablePath: needChromium(context), args });
    onTestFinished(() => browser.close());
    await browser.pages()[0].goto(home.origin, { waitUntil: 'commit' });
    // Under Playwright this browser acts on no speculation rules, so it can't show that way to be open.
    const missing = () => Object.keys(ESCAPES).filter((name) => ![...tripped(), 'speculation rules'].includes(name));
    await until(
      () => missing().length === 0,
      () => missing().join(', '),
    );
  });

  it('are all closed in ours', async () => {
    const { home, html, tripped } = await escapingPage();
    const dns = await serveDns(() => ['127.0.0.1']);
    const guarded = createFetcher({ env: dns.env });
    onTestFinished(async () => void (await Promise.all([guarded.close(), dns.close()])));
    // The page's own server stands in for a public one.
    const relay = (url, ...rest) => (url.origin === home.origin ? permissive : guarded).relay(url, ...rest);
    expect(await htmlOf(home.origin, html, { fetcher: { ...guarded, relay }, waitFor: 'hr' })).toContain('<hr>');
    expect(tripped()).toEqual([]);
    expect(dns.asked).toEqual(['inside.test']);
  });

  it('lead only to scripts, styles and data where private addresses are allowed', async () => {
    const { home, html, tripped } = await escapingPage();
    const relay = (url, ...rest) => permissive.relay(Object.assign(new URL(url), { hostname: '127.0.0.1' }), ...rest);
    await htmlOf(home.origin, html, { fetcher: { ...permissive, relay }, waitFor: 'hr' });
    const data = ['fetch', 'xhr', 'an address in decimal', 'a name', 'redirect', 'script', 'style sheet'];
    expect(tripped()).toEqual([...data, 'frame', 'redirected frame', 'sandboxed frame', 'object', 'worker']);
  });

  it("include the page's own name, once that is bound to a private address", async () => {
    const wire = await tripwire();
    const dns = await serveDns(() => ['127.0.0.1']);
    const fetcher = createFetcher({ env: dns.env });
    onTestFinished(async () => void (await Promise.all([fetcher.close(), dns.close()])));
    const rendered = await render(`http://rebound.test:${wire.port}/`, '<script src="/app.js"></script>', { fetcher });
    expect(rendered).toMatchObject({ reason: 'render-failed', message: expect.stringContaining('a private address') });
    expect(wire.isTripped).toBe(false);
  });
});

describe('what a page is given', () => {
  it('has no local file in it', async () => {
    const secret = join(scratchFolder(), 'secret.html');
    writeFileSync(secret, 'millstone');
    const script = `fetch('file://${secret}').then((r) => r.text()).then((text) => document.body.append(text));
      location = 'file://${secret}'`;
    const html = await htmlOf(
      (await site()).origin,
      `${PROSE}<iframe src="file://${secret}"></iframe><script>${script}</script>`,
    );
    expect(html).toContain('sluice');
    expect(html).not.toContain('millstone');
  });

  it("has no other origin's data, unless that origin allows it", async () => {
    const other = await site({ '/open': 'barley', '/closed': (response) => response.end('millstone') }, '127.0.0.2');
    const show = (path) =>
      `fetch('${other.origin}${path}').then((r) => r.text()).then((text) => document.body.append(text));`;
    const html = await htmlOf((await site()).origin, `${PROSE}<script>${show('/open')}${show('/closed')}</script>`);
    expect(other.paths().sort()).toEqual(['/closed', '/open']);
    expect([html.includes('barley'), html.includes('millstone')]).toEqual([true, false]);
  });

  it("never shows the user's headers or password, which go to the page's origin alone", async () => {
    const other = await site({ '/direct': '', '/landed': '' });
    const home = await site({
      '/away': (response) => response.writeHead(302, { location: `${other.origin}/landed` }).end(),
    });
    const script = `fetch('/away'); fetch('${other.origin}/direct'); document.body.append(location.href, document.URL)`;
    const url = home.origin.replace('//', '//ann:millstone@');
    const html = await htmlOf(url, `${PROSE}<script>${script}</script>`, {
      headers: { 'X-Key': 'k' },
      userAgent: 'bot/1',
    });
    const sent = ({ requests }) =>
      requests.map(({ headers }) => [headers['x-key'], headers.authorization, headers['user-agent']]);
    expect(sent(home)).toEqual([['k', `Basic ${btoa('ann:millstone')}`, 'bot/1']]);
    expect(sent(other)).toEqual(Array(2).fill([undefined, undefined, 'bot/1']));
    expect(html).not.toContain('millstone');
  });

  it('has nothing that an earlier page stored, and scripts are cached for one session alone', async () => {
    const home = await site({
      '/remember.js': `(async () => {
        const kept = [document.cookie, localStorage.a, sessionStorage.a, name, ...(await indexedDB.databases()).map((each) => each.name)];
        document.cookie = 'a=kept'; localStorage.a = sessionStorage.a = name = 'kept';
        await new Promise((resolve) => { indexedDB.open('kept').onsuccess = resolve });
        onpagehide = () => { localStorage.a = 'kept' };
        await fetch('/cookie');
        document.body.innerHTML = '<h1>' + kept.join('') + '</h1>';
      })()`,
    });
    for (const session of ['one', 'one', 'two']) {
      const html = await htmlOf(home.origin, '<script src="/remember.js"></script>', { session, waitFor: 'h1' });
      expect(html).toContain('<h1></h1>');
    }
    expect(home.paths()).toEqual(['/remember.js', '/cookie', '/cookie', '/remember.js', '/cookie']);
    expect(home.requests.map(({ headers }) => headers.cookie)).toEqual([
      undefined,
      'a=kept',
      'a=kept',
      undefined,
      'a=kept',
    ]);
  });

  it('is not disturbed by the page that had its tab before, and has no way back to it', async () => {
    const { origin, requests } = await site();
    const lingering = `${PROSE}<script>onbeforeunload = onpagehide = () => fetch('/leaving')</script>`;
    await render(`${origin}/first`, lingering, { waitFor: 'p' });
    const second = await render(`${origin}/second`, `${PROSE}<script>history.back()</script>`);
    expect(second).toMatchObject({ kind: 'rendered', url: `${origin}/second` });
    expect(requests.map(({ url }) => url)).not.toContain('/leaving');
  });

  it('starts no download, and nothing that robots.txt disallows or that changes a resource', async () => {
    const home = await site({ '/allowed': '' });
    const script = `Object.assign(document.createElement('a'), { href: '/file.zip', download: 'file.zip' }).click();
      fetch('/private'); fetch('/notes/1', { method: 'DELETE' }); fetch('/allowed'); alert('hello')`;
    await htmlOf(home.origin, `${PROSE}<script>${script}</script>`, { allows: (url) => !url.endsWith('/private') });
    expect(home.paths()).toEqual(['/allowed']);
  });
});
