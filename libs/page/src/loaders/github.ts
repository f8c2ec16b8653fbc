import type { Fetcher, FetchOptions } from '@pagemill/fetch';
import { redactUrl } from '@pagemill/sources';
import { captured, type Loaded } from '../capture.js';
import type { Shortcut } from './github-urls.js';

/** Loads the raw file behind a page of GitHub's. Gives nothing where there is none: a README may have another name. */
export async function loadFromGitHub(
  fetcher: Fetcher,
  url: string,
  { url: rawUrl, baseUrl, contentType, metadata }: Shortcut,
  request: FetchOptions,
): Promise<Loaded | undefined> {
  // The user's headers belong to the page's own host.
  const { fetched } = await fetcher.follow(rawUrl, { ...request, headers: undefined });
  if (fetched.kind === 'gone') return undefined;
  return captured(fetched, { url: redactUrl(url), baseUrl, metadata, ...(contentType && { contentType }) });
}
