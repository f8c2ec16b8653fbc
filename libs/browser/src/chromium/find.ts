import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { FetchError, failure } from '@pagemill/fetch';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome'];

/** On macOS and Windows, a browser is not on `PATH`. */
function usualPlaces(env: NodeJS.ProcessEnv): string[] {
  const onMac = ['Chromium', 'Google Chrome'].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`);
  const onWindows = [env.PROGRAMFILES, env.LOCALAPPDATA].flatMap((folder) =>
    folder ? join(folder, 'Google', 'Chrome', 'Application', 'chrome.exe') : [],
  );
  return [...onMac, ...onWindows];
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The program that the user named, by its path or its name, or else the Chromium or Chrome that is installed. */
export function findBrowser(named?: string, env: NodeJS.ProcessEnv = process.env): string | undefined {
  const folders = (env.PATH ?? '').split(delimiter).filter(Boolean);
  const onPath = (name: string): string[] => folders.map((folder) => join(folder, name));
  return (named ? [resolve(named), ...onPath(named)] : [...NAMES.flatMap(onPath), ...usualPlaces(env)]).find(isProgram);
}

export function requireBrowser(named?: string): string {
  const found = findBrowser(named);
  if (found) return found;
  const message = named
    ? `\`browser\` is ${named}, which is no program that can be run`
    : 'rendering needs Chromium or Chrome; install one (on Debian: apt install chromium), or set `browser` to its path';
  throw new FetchError(failure('no-browser', message));
}
