import { readFile } from 'node:fs/promises';
import type { Hono } from 'hono';

const FILES = {
  '/': ['index.html', 'text/html'],
  '/main.js': ['main.js', 'text/javascript'],
  '/style.css': ['style.css', 'text/css'],
  '/icon.svg': ['icon.svg', 'image/svg+xml'],
};

/** The build puts the dashboard's files in a folder beside the bundle. */
export function addDashboardFiles(app: Hono): void {
  for (const [path, [name, type]] of Object.entries(FILES)) {
    app.get(path, async (context) =>
      context.body(await readFile(new URL(`dashboard/${name}`, import.meta.url)), 200, {
        'content-type': `${type}; charset=utf-8`,
      }),
    );
  }
}
