import { unescape as percentDecode } from 'node:querystring';
import { DOCUMENT_FORMATS, formatOfPath, isBinaryFormat } from '@pagemill/core';

/** A cleaner copy of a page. */
export interface Shortcut {
  /** What to request instead. */
  url: string;
  /** Replaces the type that the copy is served with. */
  contentType?: string;
  /** What relative links resolve against. */
  baseUrl: string;
  metadata: { title: string; author: string; sitename: string };
}

const GITHUB = 'https://github.com';
const GITHUB_RAW = 'https://raw.githubusercontent.com';

/** GitHub's own pages, whose paths look like a repository's. */
const NOT_OWNERS = new Set(
  `about account advisories apps codespaces collections contact copilot customer-stories enterprise enterprises events
  explore features issues login marketplace models new notifications organizations orgs pricing pulls readme resources
  search security settings site solutions sponsors stars topics trending users`.split(/\s+/),
);

const PATH = /^\/([\w-]+)\/([\w.-]+?)(?:\.git)?(?:\/(blob|tree)\/(.+?))?\/?$/;

/**
 * Maps a GitHub repository or folder to its README, and a file to its raw content. `PAGEMILL_GITHUB_URL` and
 * `PAGEMILL_GITHUB_RAW_URL` point it at another installation.
 */
export function shortcutFor(location: string, env: NodeJS.ProcessEnv = process.env): Shortcut | undefined {
  const other = env.PAGEMILL_GITHUB_URL ? URL.parse(env.PAGEMILL_GITHUB_URL) : undefined;
  // Nearly every URL leaves here, unparsed.
  if (!other && !/github\.com/i.test(location)) return undefined;
  const url = URL.parse(location);
  const site = url && /^(?:www\.)?github\.com$/.test(url.host) ? GITHUB : other?.origin;
  if (!url || !site || (site !== GITHUB && url.host !== other?.host)) return undefined;
  const [, owner, repository, view, rest = 'HEAD'] = PATH.exec(url.pathname) ?? [];
  if (!owner || NOT_OWNERS.has(owner.toLowerCase()) || (view === 'blob' && !rest.includes('/'))) return undefined;

  const configured = site === (other?.origin ?? GITHUB) ? env.PAGEMILL_GITHUB_RAW_URL?.replace(/\/$/, '') : undefined;
  const raw = configured || (site === GITHUB ? GITHUB_RAW : `${site}/raw`);
  const file = view === 'blob' ? rest : `${rest}/README.md`;
  const rawUrl = `${raw}/${owner}/${repository}/${file}`;
  const pathInRepository = percentDecode(rest.replace(/^[^/]*/, ''));
  return {
    url: rawUrl,
    contentType: typeOf(file),
    baseUrl: `${site}/${owner}/${repository}/blob/${file}`,
    metadata: { title: `${owner}/${repository}${pathInRepository}`, author: owner, sitename: 'GitHub' },
  };
}

/** GitHub serves all text as `text/plain`, and other files as bytes. */
function typeOf(file: string): string | undefined {
  const format = formatOfPath(file);
  if (format === 'markdown') return 'text/markdown; charset=utf-8';
  return isBinaryFormat(format) ? DOCUMENT_FORMATS[format].mediaTypes[0] : undefined;
}
