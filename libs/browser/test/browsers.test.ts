import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createFetcher } from '@pagemill/fetch';
import { afterAll, expect, it, onTestFinished } from 'vitest';
import { cleanUp, scratchFolder, until } from '../../../test/support/cli.js';
import { needChromium } from '../../../test/support/programs.js';
import { serve } from '../../../test/support/site.js';
import { createRenderer, requireBrowser } from '../src/index.js';
import { PROSE } from './support.js';

afterAll(cleanUp);

it('a name that is no program is refused', () => {
  expect(() => requireBrowser(scratchFolder())).toThrow('is no program that can be run');
});

it('a browser that is killed gives its pages back at once, and a new one takes over', async (context) => {
  const browser = join(scratchFolder(), 'browser');
  const script = `#!/bin/sh\necho $$ > "$0.pid"; env > "$0.env"\nexec '${needChromium(context)}' "$@"\n`;
  writeFileSync(browser, script, { mode: 0o755 });
  process.env.AWS_SECRET_ACCESS_KEY = 'millstone';
  const [renderer, fetcher, site] = [
    createRenderer({ browser }),
    createFetcher({ allowPrivate: true }),
    await serve(() => {}),
  ];
  onTestFinished(async () => void (await Promise.all([renderer.close(), fetcher.close(), site.close()])));
  const render = (html: string, session: string) =>
    renderer.render(
      { url: new URL(site.origin), body: Buffer.from(html), contentType: 'text/html' },
      { fetcher, session, turns: { atOnce: 1 }, timeoutMs: 2 ** 30 },
    );

  const waiting = "<script>fetch('/never')</script>";
  const open = render(waiting, 'one');
  await until(() => site.requests.length > 0);
  const opening = render(waiting, 'two');
  await new Promise(setImmediate);
  process.kill(Number(readFileSync(`${browser}.pid`, 'utf8')), 'SIGKILL');
  expect(await Promise.all([open, opening])).toMatchObject(Array(2).fill({ kind: 'retry', reason: 'connection' }));
  expect(await render(PROSE, 'one')).toMatchObject({ kind: 'rendered' });
  expect(readFileSync(`${browser}.env`, 'utf8')).not.toContain('millstone');
});
