import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import axe from 'axe-core';
import { type Browser, chromium, type Locator, type Page } from 'playwright-core';
import { expect, type TestContext } from 'vitest';
import { dist, until } from './cli.js';
import { findChromium, need } from './programs.js';

const ADVICE = 'It needs Chromium: apt-get install chromium, or set CHROMIUM to the path of a Chromium or Chrome.';

let browser: Promise<Browser> | undefined;

export async function closeBrowser(): Promise<void> {
  await (await browser)?.close();
}

/** A page that fails its test on a script error, a breach of the content policy, or a request to anywhere else. */
export async function openPage(context: TestContext, url: string): Promise<Page> {
  browser ??= chromium.launch({ executablePath: need(findChromium(), ADVICE, context) });
  const page = await (await browser).newPage();
  page.setDefaultTimeout(60_000);
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => /Content Security|Trusted/i.test(message.text()) && faults.push(message.text()));
  page.on('request', (request) => new URL(request.url()).origin !== new URL(url).origin && faults.push(request.url()));
  context.onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return page;
}

export const panel = (page: Page, name: string): Locator => page.getByRole('region', { name, exact: true });

export function shows(page: Page, name: string, text: string | RegExp): Promise<void> {
  return panel(page, name).getByText(text).first().waitFor();
}

/** Waits until `locator` finds `count` elements, and gives their texts. */
export async function textsOf(locator: Locator, count: number): Promise<string[]> {
  let texts: string[] = [];
  const hasAll = async () => {
    texts = await locator.allTextContents();
    return texts.length === count;
  };
  await until(hasAll, () => `${count} of ${locator}, and not ${JSON.stringify(texts)}`);
  return texts;
}

/** Pastes the command that is shown into a shell, which has no setting of pagemill's but `env`. Gives its output. */
export async function paste(within: Locator, env: Record<string, string>, cwd?: string): Promise<string> {
  const script = `pagemill() { "$NODE" "$COMMAND" "$@"; }\n${await within.locator('pre').first().textContent()}`;
  const own = { PATH: process.env.PATH, NODE: process.execPath, COMMAND: join(dist, 'pagemill.js') };
  const { stdout, stderr } = await promisify(execFile)('sh', ['-c', script], { cwd, env: { ...own, ...env } });
  return stdout + stderr;
}

/** Checks WCAG 2.2 AA as far as axe can: wide and light, then narrow and dark, where nothing may scroll sideways. */
export async function expectAccessible(page: Page): Promise<void> {
  await page.evaluate(axe.source);
  for (const [width, colorScheme] of [
    [1280, 'light'],
    [360, 'dark'],
  ] as const) {
    await Promise.all([page.setViewportSize({ width, height: 800 }), page.emulateMedia({ colorScheme })]);
    await until(() => page.evaluate(`document.documentElement.scrollWidth === ${width}`));
    const options = { runOnly: ['wcag2a', 'wcag2aa', 'wcag21aa', 'wcag22aa'], preload: false };
    const { violations } = await page.evaluate<axe.AxeResults>(`axe.run(${JSON.stringify(options)})`);
    expect(violations.flatMap(({ nodes }) => nodes.map(({ html, failureSummary }) => html + failureSummary))).toEqual(
      [],
    );
  }
}
